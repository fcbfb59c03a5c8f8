using System;
using UnityEngine;
using UnityEngine.Events;

namespace Playalike
{
    /// <summary>A button (one key) or an axis (two), which becomes one discrete action branch.</summary>
    [Serializable]
    public sealed class AgentControl
    {
        [Tooltip("Reports use it, and scripts ask for the control by it.")]
        public string Name;

        [Tooltip("Gives 1.")]
        public KeyCode Key;

        [Tooltip("Gives -1. Leave it at None for a button.")]
        public KeyCode OppositeKey;

        [Tooltip("Called at every action, usually every physics step, with -1, 0 or 1.")]
        public UnityEvent<float> Acted = new UnityEvent<float>();

        [Tooltip("Called when the control leaves 0.")]
        public UnityEvent Pressed = new UnityEvent();

        [NonSerialized]
        InputLatch m_Latch;

        internal float Value { get; private set; }

        /// <summary>Choice 0 is no key, 1 the key and 2 the opposite key.</summary>
        internal string[] ChoiceNames => OppositeKey == KeyCode.None
            ? new[] { $"no {Name}", Name }
            : new[] { $"no {Name}", $"{Name} +", $"{Name} -" };

        InputLatch Latch => m_Latch ??= new InputLatch();

        internal void SampleKeys() =>
            Latch.Sample((Keys.IsDown(Key) ? 1f : 0f) - (Keys.IsDown(OppositeKey) ? 1f : 0f));

        internal int ReadChoice() => Latch.Read() switch { > 0 => 1, < 0 => 2, _ => 0 };

        internal void Act(int choice)
        {
            var wasAtRest = Value == 0;
            Value = choice == 2 ? -1 : choice;
            if (wasAtRest && Value != 0)
                Pressed.Invoke();
            Acted.Invoke(Value);
        }

        internal void Release() => Value = 0;
    }
}

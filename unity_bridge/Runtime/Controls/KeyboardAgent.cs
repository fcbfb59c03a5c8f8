using System;
using System.Collections.Generic;
using System.Linq;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using UnityEngine;
using UnityEngine.Events;

namespace Playalike
{
    /// <summary>
    /// A ready-made Agent for a game that has none. The game reads its controls from here instead
    /// of the keyboard, and then cannot tell whether a person or a bot is playing.
    /// </summary>
    [AddComponentMenu("Playalike/Keyboard Agent")]
    public class KeyboardAgent : Agent
    {
        [Tooltip("Everything that the player can do. These set the actions in Behavior Parameters.")]
        public List<AgentControl> Controls = new List<AgentControl>
        {
            new AgentControl { Name = "Vertical", Key = KeyCode.W, OppositeKey = KeyCode.S },
            new AgentControl { Name = "Horizontal", Key = KeyCode.D, OppositeKey = KeyCode.A },
            new AgentControl { Name = "Jump", Key = KeyCode.Space },
        };

        [Tooltip("Put the player and the level back to their start here.")]
        public UnityEvent EpisodeBegan = new UnityEvent();

        BehaviorParameters m_Behaviour;

        /// <summary>A control's -1, 0 or 1. It holds from one decision to the next.</summary>
        public float Value(string control)
        {
            foreach (var candidate in Controls)
            {
                if (candidate.Name == control)
                    return candidate.Value;
            }
            var known = string.Join(", ", Controls.Select(candidate => candidate.Name));
            throw new ArgumentException($"{name} has no control \"{control}\". It has: {known}.");
        }

        /// <summary>Ends the episode as completed, with a reward of 1.</summary>
        public void Win() => this.EndEpisode(true);

        /// <summary>Ends the episode as failed, with a reward of -1.</summary>
        public void Lose() => this.EndEpisode(false);

        public override void OnEpisodeBegin()
        {
            foreach (var control in Controls)
                control.Release();
            EpisodeBegan.Invoke();
        }

        public override void Heuristic(in ActionBuffers actionsOut)
        {
            var choices = actionsOut.DiscreteActions;
            for (var i = 0; i < choices.Length; i++)
                choices[i] = Controls[i].ReadChoice();
        }

        public override void OnActionReceived(ActionBuffers actions)
        {
            for (var i = 0; i < actions.DiscreteActions.Length; i++)
                Controls[i].Act(actions.DiscreteActions[i]);
        }

        /// <summary>Writes the controls into Behavior Parameters. Enabling the agent does it too.</summary>
        public void DeclareActions()
        {
            m_Behaviour = GetComponent<BehaviorParameters>();
            var choices = Controls.ConvertAll(control => control.ChoiceNames);
            var brain = m_Behaviour.BrainParameters;
            brain.ActionSpec = ActionSpec.MakeDiscrete(choices.Select(names => names.Length).ToArray());
            brain.VectorActionDescriptions = choices.SelectMany(names => names).ToArray();
        }

        protected override void OnEnable()
        {
            DeclareActions();
            base.OnEnable();
        }

        protected virtual void Update()
        {
            // A tap made while a bot plays would wait in the latch until a person takes over.
            if (!m_Behaviour.IsInHeuristicMode())
                return;
            foreach (var control in Controls)
                control.SampleKeys();
        }

        protected virtual void Reset() =>
            GetComponent<BehaviorParameters>().BrainParameters.VectorObservationSize = 0;

        protected virtual void OnValidate()
        {
            if (!Application.isPlaying && TryGetComponent<BehaviorParameters>(out _))
                DeclareActions();
        }
    }
}

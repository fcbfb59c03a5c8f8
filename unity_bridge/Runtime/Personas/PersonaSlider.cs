using System;
using System.Collections.Generic;
using Unity.MLAgents;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// How much of each persona this NPC plays with. The weights reach the model as its last
    /// observation. The model scales them to sum to 1, and reads all zeros as an equal mix.
    /// </summary>
    [AddComponentMenu("Playalike/Persona Slider")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(Agent))]
    public sealed class PersonaSlider : SensorComponent
    {
        public const int MostPersonas = PersonaWeights.Capacity;

        [SerializeField]
        List<string> m_Personas = new List<string>();

        [SerializeField]
        PersonaWeights m_Weights;

        [Tooltip("Mixes that a script or a UnityEvent can choose by name.")]
        public List<PersonaPreset> Presets = new List<PersonaPreset>();

        /// <summary>The agent is about to be observed, for a decision or at an ending.</summary>
        internal event Action Observing;

        /// <summary>The last observation of an episode has been sent and recorded.</summary>
        internal event Action EpisodeEnded;

        /// <summary>The model's personas, in the order of its input.</summary>
        public IReadOnlyList<string> Personas => m_Personas;

        public float GetWeight(string persona) => m_Weights[IndexOf(persona)];

        /// <summary>Takes effect at the next decision, and leaves the other weights alone.</summary>
        public void SetWeight(string persona, float weight) =>
            m_Weights[IndexOf(persona)] = Checked(weight);

        /// <summary>Plays as this persona alone.</summary>
        public void PlayAs(string persona) => m_Weights = new PersonaWeights { [IndexOf(persona)] = 1 };

        public void ApplyPreset(string preset)
        {
            foreach (var candidate in Presets)
            {
                if (candidate.Name != preset)
                    continue;
                var weights = new PersonaWeights();
                foreach (var share in candidate.Mix)
                    weights[IndexOf(share.Persona)] = Checked(share.Weight);
                m_Weights = weights;
                return;
            }
            throw Unknown("preset", preset, Presets.ConvertAll(known => known.Name));
        }

        /// <summary>
        /// Names the sliders; a persona that stays keeps its weight. The editor does this from the
        /// model. A script needs it only to swap models, and must then disable the Agent first.
        /// </summary>
        public void SetPersonas(IReadOnlyList<string> personas)
        {
            if (personas.Count > MostPersonas)
                throw new ArgumentException(TooMany(personas.Count));
            var weights = new PersonaWeights();
            for (var i = 0; i < personas.Count; i++)
                weights[i] = m_Personas.Contains(personas[i]) ? GetWeight(personas[i]) : 0;
            m_Personas = new List<string>(personas);
            m_Weights = weights;
        }

        /// <summary>The part of the mix that a persona has, as the model will work it out.</summary>
        public float GetShare(string persona)
        {
            var index = IndexOf(persona);
            var total = 0f;
            for (var i = 0; i < m_Personas.Count; i++)
                total += Sent(i);
            return total > 0 ? Sent(index) / total : 1f / m_Personas.Count;
        }

        // Before there is a model the sensor holds one zero, since ML-Agents has no empty sensor.
        public override ISensor[] CreateSensors() => new ISensor[]
        {
            new ArraySensor(
                BridgeSensors.Slider, Math.Max(1, m_Personas.Count), Fill, () => EpisodeEnded?.Invoke()),
        };

        internal static string TooMany(int personas) =>
            $"A Persona Slider holds {MostPersonas} personas, not {personas}. " +
            "Train on fewer, or fix a mix with `playalike export --mix`.";

        void Fill(float[] values)
        {
            Observing?.Invoke();
            for (var i = 0; i < values.Length; i++)
                values[i] = Sent(i);
        }

        // An animation curve can overshoot below zero.
        float Sent(int index) => m_Weights[index] > 0 ? m_Weights[index] : 0;

        int IndexOf(string persona)
        {
            var index = m_Personas.IndexOf(persona);
            return index >= 0 ? index : throw Unknown("persona", persona, m_Personas);
        }

        static float Checked(float weight) => weight >= 0 && float.IsFinite(weight)
            ? weight
            : throw new ArgumentOutOfRangeException(nameof(weight), weight, "A weight is a number from 0 up.");

        ArgumentException Unknown(string what, string wanted, List<string> known) => new ArgumentException(
            $"{name} has no {what} \"{wanted}\". It has: {(known.Count > 0 ? string.Join(", ", known) : "none")}.");
    }
}

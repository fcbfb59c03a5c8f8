using Unity.MLAgents;
using UnityEngine;

namespace Playalike
{
    /// <summary>A trigger that reports an event, or ends the episode, when an agent enters it.</summary>
    [AddComponentMenu("Playalike/Playtest Zone")]
    public sealed class PlaytestZone : MonoBehaviour
    {
        public enum Meaning { Event, Win, Lose }

        [Tooltip("Win and Lose end the episode with a reward of 1 or -1, in release builds too.")]
        public Meaning OnEntering = Meaning.Event;

        [Tooltip("What reports call it. Empty means the name of this object.")]
        public string Label;

        void OnTriggerEnter(Collider other) => Enter(other.GetComponentInParent<Agent>());

        void OnTriggerEnter2D(Collider2D other) => Enter(other.GetComponentInParent<Agent>());

        void Enter(Agent agent)
        {
            if (agent == null || !agent.enabled)
                return;
            var label = string.IsNullOrEmpty(Label) ? name : Label;
            if (OnEntering != Meaning.Event)
                agent.EndEpisode(OnEntering == Meaning.Win, label);
            else if (agent.TryGetComponent<PlaytestProbe>(out var probe))
                probe.ReportEvent(label);
        }
    }
}

#if UNITY_EDITOR || DEVELOPMENT_BUILD
using Unity.MLAgents;
using Unity.MLAgents.Demonstrations;
using Unity.MLAgents.Policies;
using UnityEngine;

namespace Playalike
{
    /// <summary>Joins a take to an agent, and gives the player control for as long as it lasts.</summary>
    sealed class LiveTake
    {
        // A longer name would overflow the fixed header of the file.
        const string k_StoredName = "Playalike";

        readonly Agent m_Agent;
        readonly BehaviorParameters m_Behaviour;
        readonly BehaviorType m_TypeBefore;
        readonly PersonaSlider m_Slider;
        readonly PlaytestProbe m_Probe;
        readonly DemonstrationRecorder m_Stock;
        readonly IdleWatch m_Idle;
        bool m_IsInEpisode;
        float m_EpisodeBeganAt;

        public LiveTake(Agent agent, string folder, string player)
        {
            var actions = AgentInternals.AllActions(agent);
            Take = new Take(folder, player, GameFacts.Of(agent), actions.BranchSizes);
            m_Agent = agent;
            m_Idle = new IdleWatch(agent.GetStoredActionBuffers(), Time.time);

            m_Behaviour = agent.GetComponent<BehaviorParameters>();
            m_TypeBefore = m_Behaviour.BehaviorType;
            if (!m_Behaviour.IsInHeuristicMode())
                m_Behaviour.BehaviorType = BehaviorType.HeuristicOnly;

            // Only the stock component can attach a writer. It records nothing by itself.
            m_Stock = agent.gameObject.AddComponent<DemonstrationRecorder>();
            m_Stock.hideFlags = HideFlags.HideInInspector;
            m_Stock.DemonstrationName = k_StoredName;
            m_Stock.AddDemonstrationWriterToAgent(Take.Writer);

            m_Slider = agent.GetComponent<PersonaSlider>();
            m_Slider.Observing += OnObserving;
            m_Slider.EpisodeEnded += OnEpisodeEnded;
            if (agent.TryGetComponent(out m_Probe))
                m_Probe.OutcomeReported += Take.SetOutcome;
        }

        public Take Take { get; }

        public bool IsIdle => m_Idle.IsIdle(Time.time);

        public float SecondsIntoEpisode => m_IsInEpisode ? Time.time - m_EpisodeBeganAt : 0;

        /// <returns>Whether anything was recorded.</returns>
        public bool Finish()
        {
            m_Slider.Observing -= OnObserving;
            m_Slider.EpisodeEnded -= OnEpisodeEnded;
            if (m_Probe != null)
                m_Probe.OutcomeReported -= Take.SetOutcome;
            m_Stock.RemoveDemonstrationWriterFromAgent(Take.Writer);
            Object.Destroy(m_Stock);
            var isKept = Take.Close();

            // While the game quits the Academy is gone, and a new policy would start another.
            if (Academy.IsInitialized && m_Behaviour.BehaviorType != m_TypeBefore)
                m_Behaviour.BehaviorType = m_TypeBefore;
            return isKept;
        }

        void OnObserving()
        {
            Take.ExpectRecord();
            if (m_IsInEpisode)
            {
                m_Idle.See(m_Agent.GetStoredActionBuffers(), Time.time);
                return;
            }
            m_IsInEpisode = true;
            m_EpisodeBeganAt = Time.time;
            if (m_Probe != null && m_Probe.Seed is int seed)
                Take.SetSeed(seed);
        }

        void OnEpisodeEnded()
        {
            m_IsInEpisode = false;
            Take.EndEpisode();
        }
    }
}
#endif

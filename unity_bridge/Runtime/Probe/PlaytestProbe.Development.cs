#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using Unity.MLAgents;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    public sealed partial class PlaytestProbe
    {
        Agent m_Agent;
        PersonaSlider m_Slider;

        /// <summary>Where this episode is reported, or null while nobody listens.</summary>
        ProbeMessages m_Messages;

        int? m_Id;
        int? m_Turn;
        int m_Resets;
        bool m_IsInEpisode;
        bool m_HasOutcome;

        internal event Action<bool> OutcomeReported;

        internal int? Seed { get; private set; }

        internal int Id => m_Id ??= Session.NewAgentId();

        static ProbeSession Session => ProbeSession.Current;

        void OnEnable() => Session.Probes.Add(this);

        void OnDisable() => Session.Probes.Remove(this);

        void LateUpdate() => Session.SendExceptions();

        // The Agent calls this as it is enabled, which may be before this component's Awake.
        partial void OnCreateSensors(ref ISensor[] sensors)
        {
            // In edit mode the stock inspector would only warn that the model has no such input.
            if (!Application.isPlaying)
                return;
            sensors = new ISensor[] { new ArraySensor(BridgeSensors.Probe, 5, Fill) };
            if (m_Slider != null)
                return;
            m_Agent = GetComponent<Agent>();
            m_Slider = GetComponent<PersonaSlider>();
            m_Slider.Observing += OnObserving;
            m_Slider.EpisodeEnded += OnEpisodeEnded;
        }

        partial void OnEvent(string eventName)
        {
            EnterEpisode();
            m_Messages?.Event(Id, eventName ?? "", transform.position);
        }

        partial void OnOutcome(bool completed, string outcomeName)
        {
            // A report just after EndEpisode still counts, but not a trigger that fires once more.
            if (m_HasOutcome && !m_IsInEpisode)
                return;
            m_HasOutcome = true;
            m_Messages?.Outcome(Id, completed, outcomeName, m_IsInEpisode ? transform.position : null);
            OutcomeReported?.Invoke(completed);
        }

        partial void OnSeed(int seed) => Seed = seed;

        void Fill(float[] values)
        {
            var position = transform.position;
            (values[0], values[1], values[2]) = (position.x, position.y, position.z);
            values[3] = transform.eulerAngles.y;
            values[4] = Id;
        }

        void OnObserving()
        {
            EnterEpisode();
            Session.SendExceptions();
            if (Session.IsLogging)
                m_Messages?.Position(Id, transform.position, transform.eulerAngles.y);
        }

        void EnterEpisode()
        {
            // A reset from Python restarts every agent without ending its episode.
            var resets = Academy.IsInitialized ? Academy.Instance.EpisodeCount : 0;
            if (m_Slider == null || resets == 0 || (m_IsInEpisode && resets == m_Resets))
                return;
            (m_Resets, m_IsInEpisode, m_HasOutcome) = (resets, true, false);

            var isBot = !GetComponent<BehaviorParameters>().IsInHeuristicMode();
            m_Messages = Session.Join(m_Agent, WriteLog && isBot && !Application.isEditor);
            if (m_Messages == null)
                return;
            if (Session.IsLogging && EpisodesForEachPersona > 0)
                m_Turn = Session.SelfPlay.Begin(m_Slider, EpisodesForEachPersona);

            // Python chooses the mix itself when it plays, whatever the sliders say.
            m_Messages.Begin(Id, Seed, Session.IsLogging ? m_Slider : null);
        }

        void OnEpisodeEnded()
        {
            m_IsInEpisode = false;
            Seed = null;
            if (!Session.IsLogging || m_Messages == null)
                return;
            var last = AgentInternals.LastSent(m_Agent);
            m_Messages.End(Id, last.maxStepReached, last.reward);
            if (m_Turn is int turn && Session.SelfPlay.End(turn))
                Application.Quit();
            m_Turn = null;
        }
    }
}
#endif

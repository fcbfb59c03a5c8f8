#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.IO;
using Unity.MLAgents;
using Unity.MLAgents.Policies;
using UnityEngine;

namespace Playalike
{
    public sealed partial class PersonaRecorder
    {
        const string k_Correction = "correction";

        // By the time that a player reacts to a bad ending, the next episode has begun.
        const float k_ReactionSeconds = 3;

        static readonly string k_IdleNotice =
            $"The actions have not changed for {IdleWatch.Seconds} seconds. If you are playing, check " +
            "that the Game view has the focus, and that the agent's Heuristic reads your input.";

        LiveTake m_Live;
        RecorderOverlay m_Overlay;
        float m_OverlayDueAt;

        internal bool IsRecording => m_Live != null;

        static RecordingSession Session => RecordingSession.Current;

        static bool IsPythonPlaying => Academy.IsInitialized && Academy.Instance.IsCommunicatorOn;

        Agent Agent => GetComponent<Agent>();

        string Player => ScriptedPlayer ? "scripted" : "human";

        /// <summary>Makes this the recorder that obeys the keys.</summary>
        [ContextMenu("Listen To The Keys")]
        void Listen()
        {
            if (Session.Listener == this)
                return;
            if (Session.Listener != null)
                Session.Listener.Finish();
            Session.Listener = this;
            Refresh();
        }

        void OnEnable() => useGUILayout = false;

        void Update()
        {
            if (IsPythonPlaying)
                return;
            if (IsRecording && (m_Live.Take.IsDetached || !Agent.enabled))
                Interrupt();
            if (Session.Interrupted != null && Agent.enabled && Session.Interrupted == name)
                Begin(Player);
            if (Session.Listener == null)
                Listen();
            if (Session.Listener != this)
                return;
            ObeyKeys();
            WatchIdleness();
        }

        void OnDisable()
        {
            Interrupt();
            if (Session.Listener == this)
                Session.Listener = null;
        }

        void OnGUI()
        {
            if (!ShowOverlay || Session.Listener != this || IsPythonPlaying || Event.current.type != EventType.Repaint)
                return;
            m_Overlay ??= new RecorderOverlay();
            if (Time.unscaledTime >= m_OverlayDueAt)
            {
                m_Overlay.Show(RecorderOverlay.Describe(this, Session, m_Live));
                m_OverlayDueAt = IsRecording ? Time.unscaledTime + 0.5f : float.PositiveInfinity;
            }
            m_Overlay.Draw(IsRecording);
        }

        void ObeyKeys()
        {
            var isStopping = IsRecording || Session.Interrupted != null;
            if (Keys.WentDown(RecordKey) || Keys.WentDown(TakeOverKey))
            {
                if (isStopping)
                    StopTake();
                else
                    OnStartTake(Keys.WentDown(TakeOverKey));
            }
            else if (Keys.WentDown(NextPersonaKey) && Session.Personas.Count > 0)
                Choose(Session.Personas[(Session.Personas.IndexOf(Session.Persona) + 1) % Session.Personas.Count]);
            else if (Keys.WentDown(DiscardEpisodeKey))
                DiscardEpisode();
            else if (Keys.WentDown(DiscardTakeKey))
                DiscardTake();
        }

        void WatchIdleness()
        {
            var isIdle = IsRecording && m_Live.IsIdle;
            if (isIdle == (Session.Notice == k_IdleNotice))
                return;
            if (isIdle)
                Warn(k_IdleNotice);
            else
                Tell(null);
        }

        partial void OnChoose(string persona)
        {
            StopTake();
            Session.Persona = persona;
            Refresh();
        }

        partial void OnStartTake(bool isTakeOver)
        {
            if (IsRecording)
                return;
            var isCorrection = isTakeOver && !GetComponent<BehaviorParameters>().IsInHeuristicMode();
            if (!CanRecord())
                return;
            Session.InterruptedTake = null;
            if (RestartEpisode && !isTakeOver)
                Agent.EpisodeInterrupted();
            Begin(isCorrection ? k_Correction : Player);
        }

        partial void OnStopTake()
        {
            Listen();
            Session.Interrupted = null;
            Finish();
        }

        partial void OnDiscardEpisode()
        {
            if (!IsRecording)
                return;
            var take = m_Live.Take;
            var before = take.Episode > 0 ? take : Session.InterruptedTake;
            if (before != null && m_Live.SecondsIntoEpisode < k_ReactionSeconds)
            {
                before.Discard(before == take ? take.Episode - 1 : before.LastPlayed);
                Refresh();
                Tell("The episode before this one is discarded.");
                return;
            }
            take.Discard(take.Episode);
            Tell($"Episode {take.Episode + 1} is discarded.");
            if (RestartEpisode && take.Player != k_Correction)
                Agent.EpisodeInterrupted();
        }

        partial void OnDiscardTake()
        {
            var take = IsRecording ? m_Live.Take : Session.LastTake;
            StopTake();
            if (take == null || take != Session.LastTake)
                return;
            take.DiscardAll();
            Refresh();
            Tell($"{Path.GetFileName(take.DemoPath)} is discarded.");
        }

        bool CanRecord()
        {
            Listen();
            var fault =
                IsPythonPlaying ? "Python is playing. Record when it has finished."
                : !isActiveAndEnabled || !Agent.enabled ? $"Enable the Agent and the Persona Recorder of {name}."
                : Session.Persona == null ? "Name a persona in the Persona Recorder."
                : RecordingsFolder.FaultIn(Session.Persona);
            if (fault != null)
                Warn(fault);
            return fault == null;
        }

        void Begin(string player)
        {
            Session.Interrupted = null;
            if (!CanRecord())
                return;
            var folder = Session.Folder.FolderOf(Session.Persona);
            try
            {
                m_Live = new LiveTake(Agent, folder, player);
                Tell(null);
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                Warn($"Nothing can be recorded in {folder}: {error.Message} Choose another Folder.");
            }
        }

        void Interrupt()
        {
            var take = m_Live?.Take;
            Finish();
            if (take == null || take.Player == k_Correction)
                return;
            Session.Interrupted = name;
            Session.InterruptedTake = take == Session.LastTake ? take : null;
            Tell($"Recording goes on when {name} is back.");
        }

        void Finish()
        {
            if (!IsRecording)
                return;
            var live = m_Live;
            m_Live = null;
            var isKept = live.Finish();
            if (isKept)
                Session.LastTake = live.Take;
            Refresh();
            Tell(isKept ? $"Saved {live.Take.DemoPath}" : "Nothing was recorded: the agent made no decision.");
        }

        void Refresh()
        {
            Session.Survey(this, m_Live?.Take.DemoPath);
            m_OverlayDueAt = 0;
        }

        void Tell(string notice)
        {
            Session.Notice = notice;
            m_OverlayDueAt = 0;
        }

        void Warn(string notice)
        {
            Tell(notice);
            Debug.LogWarning($"Playalike: {notice}", this);
        }
    }
}
#endif

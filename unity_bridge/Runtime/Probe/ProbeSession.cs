#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.Collections.Generic;
using System.IO;
using Unity.MLAgents;
using Unity.MLAgents.SideChannels;
using UnityEngine;

namespace Playalike
{
    /// <summary>What all probes share from Play to Stop: one way out, to Python or to a log.</summary>
    sealed class ProbeSession
    {
        public static ProbeSession Current { get; private set; } = new ProbeSession();

        public readonly List<PlaytestProbe> Probes = new List<PlaytestProbe>();
        public readonly SelfPlay SelfPlay = new SelfPlay();

        readonly ExceptionQueue m_Exceptions = new ExceptionQueue();
        readonly HashSet<string> m_Introduced = new HashSet<string>();
        ProbeMessages m_Messages;
        FileStream m_Log;
        string m_Scene;
        int m_Agents;
        bool m_IsClosed;

        public bool IsLogging => m_Log != null;

        public int NewAgentId() => m_Agents++;

        /// <returns>Where an agent reports the episode that it begins, or null.</returns>
        public ProbeMessages Join(Agent agent, bool wantsLog)
        {
            var hasPython = Academy.Instance.IsCommunicatorOn;
            if (m_IsClosed || !(hasPython || wantsLog))
                return null;
            m_Messages ??= new ProbeMessages(hasPython ? OpenChannel() : OpenLog());

            var facts = GameFacts.Of(agent);
            if (facts.Scene != m_Scene)
                m_Introduced.Clear();
            m_Scene = facts.Scene;
            if (m_Introduced.Add(facts.Behaviour))
                m_Messages.Session(facts);
            return m_Messages;
        }

        public void SendExceptions()
        {
            while (m_Messages != null && m_Exceptions.TryTake(Time.time, out var exception))
            {
                // Unity does not say whose exception it is, so only a lone agent can be named.
                var probe = Probes.Count == 1 ? Probes[0] : null;
                m_Messages.Exception(probe?.Id, exception.Message, exception.Stack, probe?.transform.position);
            }
        }

        // Runs before the first scene, so that exceptions in Awake are caught, and on every Play
        // even when domain reloading is off.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Restart()
        {
            Current.Close();
            Current = new ProbeSession();
            Application.logMessageReceivedThreaded += Current.OnLogged;
            Application.quitting += Current.Close;
        }

        void OnLogged(string message, string stack, LogType type)
        {
            if (type == LogType.Exception)
                m_Exceptions.Add(message, stack);
        }

        static Action<ArraySegment<byte>> OpenChannel()
        {
            var channel = new ProbeChannel();
            SideChannelManager.RegisterSideChannel(channel);
            return channel.Send;
        }

        Action<ArraySegment<byte>> OpenLog()
        {
            var folder = Path.Combine(Application.persistentDataPath, "playtests");
            try
            {
                Directory.CreateDirectory(folder);
                m_Log = new FileStream(
                    DatedFile.NewPath(folder, ".jsonl"), FileMode.CreateNew, FileAccess.Write, FileShare.Read);
                Debug.Log($"Playalike: writing the playtest log to {m_Log.Name}");
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                Debug.LogError($"Playalike: no playtest log can be written in {folder}: {error.Message}");
            }
            return WriteLine;
        }

        // The last lines before a crash are the ones that matter, so none waits in a buffer.
        void WriteLine(ArraySegment<byte> line)
        {
            m_Log?.Write(line.Array, line.Offset, line.Count);
            m_Log?.Flush();
        }

        void Close()
        {
            Application.logMessageReceivedThreaded -= OnLogged;
            Application.quitting -= Close;
            m_IsClosed = true;
            if (!IsLogging)
                return;
            SendExceptions();
            m_Messages.Quit();
            m_Log.Dispose();
            m_Log = null;
        }
    }
}
#endif

#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Unity.MLAgents.Demonstrations;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// One .demo file, written by stock ML-Agents, and the JSON beside it. Both are on disk after
    /// every episode, so a crash costs at most the end of the episode being played.
    /// </summary>
    sealed class Take
    {
        readonly FileStream m_File;
        readonly GameFacts m_Facts;
        readonly int[] m_Branches;
        readonly List<int> m_Records = new List<int> { 0 };
        readonly SortedSet<int> m_Discarded = new SortedSet<int>();
        readonly SortedDictionary<int, bool> m_Outcomes = new SortedDictionary<int, bool>();
        readonly SortedDictionary<int, int> m_Seeds = new SortedDictionary<int, int>();
        long? m_RecordStart;

        public Take(string folder, string player, GameFacts facts, int[] branches)
        {
            Directory.CreateDirectory(folder);
            DemoPath = DatedFile.NewPath(folder, ".demo");
            Player = player;
            m_Facts = facts;
            m_Branches = branches;
            WriteNotes();
            m_File = new FileStream(DemoPath, FileMode.CreateNew, FileAccess.Write, FileShare.Read);
            Writer = new DemonstrationWriter(m_File);
        }

        public string DemoPath { get; }

        public string Player { get; }

        public DemonstrationWriter Writer { get; }

        /// <summary>A record failed to arrive. ML-Agents drops its writers when an agent is disabled.</summary>
        public bool IsDetached { get; private set; }

        /// <summary>The episode being played, counting from 0 as Python does.</summary>
        public int Episode => m_Records.Count - 1;

        /// <summary>The latest episode that holds a decision.</summary>
        public int LastPlayed => m_Records.FindLastIndex(count => count > 1);

        /// <summary>An episode of n decisions has n + 1 records.</summary>
        public int KeptDecisions =>
            m_Records.Where((_, episode) => !m_Discarded.Contains(episode)).Sum(count => Math.Max(0, count - 1));

        public double KeptSeconds => TakeLength.Seconds(KeptDecisions, m_Facts.TimeStep, m_Facts.DecisionPeriod);

        /// <summary>Call just before ML-Agents writes a record.</summary>
        public void ExpectRecord()
        {
            CountRecord();
            m_RecordStart = m_File.Position;
        }

        /// <summary>Call just after it has written an episode's last record.</summary>
        public void EndEpisode()
        {
            CountRecord();
            if (IsDetached)
                return;
            m_Records.Add(0);
            m_File.Flush();
        }

        /// <summary>Between two episodes, this belongs to the one that has just ended.</summary>
        public void SetOutcome(bool completed)
        {
            CountRecord();
            var episode = m_Records[Episode] > 0 ? Episode : Episode - 1;
            if (episode < 0)
                return;
            m_Outcomes[episode] = completed;
            SaveNotes();
        }

        public void SetSeed(int seed)
        {
            m_Seeds[Episode] = seed;
            SaveNotes();
        }

        public void Discard(int episode)
        {
            m_Discarded.Add(episode);
            SaveNotes();
        }

        /// <summary>Call after `Close`.</summary>
        public void DiscardAll()
        {
            m_Discarded.UnionWith(Enumerable.Range(0, m_Records.Count(count => count > 0)));
            SaveNotes();
        }

        /// <returns>False for a take without a single decision, whose files are removed.</returns>
        public bool Close()
        {
            CountRecord();
            Writer.Close();
            SaveNotes();
            if (LastPlayed >= 0)
                return true;
            File.Delete(DemoPath);
            File.Delete(TakeLength.NotesPath(DemoPath));
            return false;
        }

        void CountRecord()
        {
            if (m_RecordStart == null)
                return;
            if (m_File.Position > m_RecordStart)
                m_Records[Episode]++;
            else
                IsDetached = true;
            m_RecordStart = null;
        }

        // A virus scanner may hold the file for a moment. That must not throw into the game's code.
        void SaveNotes()
        {
            try
            {
                WriteNotes();
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                Debug.LogWarning(
                    $"Playalike: the JSON beside {DemoPath} is out of date until it can be saved: {error.Message}");
            }
        }

        void WriteNotes()
        {
            var json = m_Facts.AddTo(new JsonWriter().Begin())
                .Add("player", Player)
                .AddList("branches", m_Branches)
                .AddList("discarded", m_Discarded)
                .BeginMap("outcomes");
            foreach (var outcome in m_Outcomes)
                json.Add(outcome.Key.ToString(CultureInfo.InvariantCulture), outcome.Value);
            json.EndMap().BeginMap("seeds");
            foreach (var seed in m_Seeds)
                json.Add(seed.Key.ToString(CultureInfo.InvariantCulture), seed.Value);

            // Half a JSON file would make the whole take unreadable.
            var path = TakeLength.NotesPath(DemoPath);
            var draft = path + ".tmp";
            File.WriteAllBytes(draft, json.EndMap().End().ToArray());
            if (File.Exists(path))
                File.Replace(draft, path, null);
            else
                File.Move(draft, path);
        }
    }
}
#endif

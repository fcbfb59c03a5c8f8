#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.IO;
using UnityEngine;

namespace Playalike
{
    /// <summary>Measures a take on disk by its records, since a crash leaves its header at zero.</summary>
    static class TakeLength
    {
        const int k_HeaderBytes = 33;
        const int k_AgentTag = 1 << 3 | 2;
        const int k_DoneField = 8;

        public static string NotesPath(string demoPath) => Path.ChangeExtension(demoPath, ".json");

        /// <summary>ML-Agents' defaults stand in for an unknown timing, as they do in Python.</summary>
        public static double Seconds(int decisions, float? timeStep, int? decisionPeriod) =>
            decisions * (timeStep > 0 && decisionPeriod > 0 ? timeStep.Value * decisionPeriod.Value : 0.1);

        /// <summary>The play in a .demo file, less its discarded episodes.</summary>
        public static double KeptSeconds(string demoPath)
        {
            var notesPath = NotesPath(demoPath);
            var notes = new Notes();
            if (File.Exists(notesPath))
                JsonUtility.FromJsonOverwrite(File.ReadAllText(notesPath), notes);
            using var file = new FileStream(demoPath, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            return Seconds(KeptDecisions(file, notes.discarded), notes.time_step, notes.decision_period);
        }

        static int KeptDecisions(Stream file, int[] discarded)
        {
            var reader = new ProtoReader(file);
            var (length, decisions, episode, isFirst) = (file.Length, 0, 0, true);
            try
            {
                file.Position = k_HeaderBytes;
                file.Position = reader.Enter(length);
                while (file.Position < length)
                {
                    var end = reader.Enter(length);
                    if (reader.ReadNumber() != k_AgentTag)
                        break;
                    if (!isFirst && Array.IndexOf(discarded, episode) < 0)
                        decisions++;
                    isFirst = reader.Find(k_DoneField, reader.Enter(end));
                    episode += isFirst ? 1 : 0;
                    file.Position = end;
                }
            }
            catch (InvalidDataException)
            {
                // The last record was cut short. Those before it count.
            }
            return decisions;
        }

        [Serializable]
        sealed class Notes
        {
            public float time_step = 0;
            public int decision_period = 0;
            public int[] discarded = Array.Empty<int>();
        }
    }
}
#endif

using System;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Tells a playtest where the agent is and what happens to it. A release build keeps only this
    /// file: the settings, so that scenes still load, and methods that do nothing.
    /// </summary>
    [AddComponentMenu("Playalike/Playtest Probe")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(PersonaSlider))]
    public sealed partial class PlaytestProbe : SensorComponent
    {
        [Tooltip("When a development build's own model plays, write a log for `playalike playtest`.")]
        public bool WriteLog = true;

        [Tooltip("Above 0, a build that writes a log plays this many episodes as each persona, then quits.")]
        [Min(0)]
        public int EpisodesForEachPersona;

        /// <summary>Something worth counting and putting on the map, such as "coin".</summary>
        public void ReportEvent(string eventName) => OnEvent(eventName);

        /// <summary>How the episode ends. Call it just before `EndEpisode`.</summary>
        public void ReportOutcome(bool completed, string outcomeName) => OnOutcome(completed, outcomeName);

        /// <summary>The same with no name, which a UnityEvent can call.</summary>
        public void ReportOutcome(bool completed) => OnOutcome(completed, null);

        /// <summary>What the level was generated from. Call it in `OnEpisodeBegin`, before any event.</summary>
        public void ReportSeed(int seed) => OnSeed(seed);

        public override ISensor[] CreateSensors()
        {
            var sensors = Array.Empty<ISensor>();
            OnCreateSensors(ref sensors);
            return sensors;
        }

        partial void OnEvent(string eventName);
        partial void OnOutcome(bool completed, string outcomeName);
        partial void OnSeed(int seed);
        partial void OnCreateSensors(ref ISensor[] sensors);
    }
}

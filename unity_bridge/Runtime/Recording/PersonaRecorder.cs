using System.Collections.Generic;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Records a person's play into `recordings/persona/`. A release build keeps only this file:
    /// the settings, so that scenes still load, and methods that do nothing.
    /// </summary>
    [AddComponentMenu("Playalike/Persona Recorder")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(PersonaSlider))]
    public sealed partial class PersonaRecorder : MonoBehaviour
    {
        internal const string DefaultFolder = "recordings";

        [Tooltip("The playstyles to record. Each is a folder; folders already there are offered too.")]
        public List<string> Personas = new List<string> { "careful", "reckless" };

        [Tooltip("Relative to the project in the editor, and to the persistent data path in a build.")]
        public string Folder = DefaultFolder;

        [Tooltip("Starting a take, or discarding the episode being played, begins a fresh episode.")]
        public bool RestartEpisode = true;

        [Tooltip("The agent's Heuristic is a script, not a person. Takes say so.")]
        public bool ScriptedPlayer;

        [Tooltip("Show the keys, the minutes of each persona and warnings over the game.")]
        public bool ShowOverlay = true;

        [Header("Keys")]
        public KeyCode NextPersonaKey = KeyCode.F5;
        public KeyCode RecordKey = KeyCode.F6;
        public KeyCode TakeOverKey = KeyCode.F7;
        public KeyCode DiscardEpisodeKey = KeyCode.F8;
        public KeyCode DiscardTakeKey = KeyCode.F9;

        /// <summary>Chooses the persona of the next take, ending any take in progress.</summary>
        public void Choose(string persona) => OnChoose(persona);

        /// <summary>Gives the player control, and records until `StopTake`.</summary>
        public void StartTake() => OnStartTake(false);

        /// <summary>Takes control from the bot in mid-episode, and records that as a correction.</summary>
        public void TakeOver() => OnStartTake(true);

        /// <summary>Ends the take. A bot that was playing before it plays on.</summary>
        public void StopTake() => OnStopTake();

        /// <summary>Discards the episode being played or, in its first seconds, the one before.</summary>
        public void DiscardEpisode() => OnDiscardEpisode();

        /// <summary>Discards the take in progress, or else the last one. Its file is kept.</summary>
        public void DiscardTake() => OnDiscardTake();

        partial void OnChoose(string persona);
        partial void OnStartTake(bool isTakeOver);
        partial void OnStopTake();
        partial void OnDiscardEpisode();
        partial void OnDiscardTake();
    }
}

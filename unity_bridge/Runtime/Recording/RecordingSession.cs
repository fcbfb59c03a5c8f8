#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// What lasts from Play to Stop. Recorders do not: many games reload the scene or respawn the
    /// player after every death.
    /// </summary>
    sealed class RecordingSession
    {
        public static RecordingSession Current { get; private set; } = new RecordingSession();

        /// <summary>The one recorder that obeys the keys and draws the overlay.</summary>
        public PersonaRecorder Listener;

        /// <summary>The name of an agent that vanished during a take. A new take awaits its return.</summary>
        public string Interrupted;

        /// <summary>The take that its vanishing ended, if that held any play.</summary>
        public Take InterruptedTake;

        public string Persona;
        public Take LastTake;
        public string Notice;

        public RecordingsFolder Folder { get; private set; }

        public List<string> Personas { get; private set; } = new List<string>();

        /// <summary>The seconds that each of `Personas` had on disk when it was last surveyed.</summary>
        public List<double> Seconds { get; private set; } = new List<double>();

        /// <param name="openTake">The path of a take in progress, which is counted as it grows.</param>
        public void Survey(PersonaRecorder recorder, string openTake)
        {
            Folder = new RecordingsFolder(recorder.Folder);
            Personas = Folder.Personas(Persona == null ? recorder.Personas : recorder.Personas.Append(Persona));
            Seconds = Personas.ConvertAll(
                persona => Folder.Takes(persona).Where(take => take != openTake).Sum(RecordingsFolder.KeptSeconds));
            Persona ??= Personas.FirstOrDefault();
        }

        // Statics survive from one Play to the next when domain reloading is off.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Restart() => Current = new RecordingSession();
    }
}
#endif

#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;

namespace Playalike
{
    /// <summary>Deals the personas out in turn to the episodes of a build that tests itself.</summary>
    sealed class SelfPlay
    {
        int m_Wanted;
        int m_Begun;
        int m_Ended;

        /// <returns>The number of this episode.</returns>
        public int Begin(PersonaSlider slider, int episodesForEachPersona)
        {
            var personas = slider.Personas;
            m_Wanted = episodesForEachPersona * Math.Max(1, personas.Count);
            if (personas.Count > 0)
                slider.PlayAs(personas[m_Begun % personas.Count]);
            return m_Begun++;
        }

        /// <returns>
        /// Whether the test is over. It waits for the first episodes to begin, not the first to
        /// end, or other agents' quick episodes would crowd out one that is stuck.
        /// </returns>
        public bool End(int episode) => episode < m_Wanted && ++m_Ended == m_Wanted;
    }
}
#endif

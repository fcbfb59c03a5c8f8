using System;
using System.Collections.Generic;
using UnityEngine;

namespace Playalike
{
    /// <summary>A mix with a name. It names its personas, so it outlives a retrained model.</summary>
    [Serializable]
    public sealed class PersonaPreset
    {
        public string Name;
        public List<Share> Mix = new List<Share>();

        [Serializable]
        public struct Share
        {
            public string Persona;

            [Range(0, 1)]
            public float Weight;
        }
    }
}

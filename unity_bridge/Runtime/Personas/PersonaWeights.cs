using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Playalike
{
    /// <summary>One field for each weight, since animations and Timeline cannot reach an array.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    struct PersonaWeights
    {
        public const int Capacity = 16;

        [Range(0, 1)]
        public float
            Weight0, Weight1, Weight2, Weight3, Weight4, Weight5, Weight6, Weight7,
            Weight8, Weight9, Weight10, Weight11, Weight12, Weight13, Weight14, Weight15;

        public float this[int index]
        {
            get => MemoryMarshal.CreateSpan(ref Weight0, Capacity)[index];
            set => MemoryMarshal.CreateSpan(ref Weight0, Capacity)[index] = value;
        }
    }
}

using System;
using System.Collections.Generic;
using Unity.MLAgents.Sensors;

namespace Playalike
{
    /// <summary>
    /// A vector or a table that a component fills once for each observation. It carries nothing
    /// from one observation to the next, because the stock inspector replaces an agent's sensors
    /// whenever it repaints, in Play mode too.
    /// </summary>
    sealed class ArraySensor : ISensor
    {
        readonly string m_Name;
        readonly ObservationSpec m_Spec;
        readonly float[] m_Values;
        readonly Action<float[]> m_Fill;
        readonly Action m_EpisodeEnded;

        public ArraySensor(string name, int size, Action<float[]> fill, Action episodeEnded = null)
            : this(name, ObservationSpec.Vector(size), size, fill) => m_EpisodeEnded = episodeEnded;

        public ArraySensor(string name, int rows, int columns, Action<float[]> fill)
            : this(name, ObservationSpec.VariableLength(rows, columns), rows * columns, fill) { }

        ArraySensor(string name, ObservationSpec spec, int size, Action<float[]> fill)
        {
            m_Name = name;
            m_Spec = spec;
            m_Values = new float[size];
            m_Fill = fill;
        }

        public IReadOnlyList<float> Values => m_Values;

        public string GetName() => m_Name;

        public ObservationSpec GetObservationSpec() => m_Spec;

        public CompressionSpec GetCompressionSpec() => CompressionSpec.Default();

        public byte[] GetCompressedObservation() => null;

        public void Update()
        {
            Array.Clear(m_Values, 0, m_Values.Length);
            m_Fill(m_Values);
        }

        public void Reset() => m_EpisodeEnded?.Invoke();

        public int Write(ObservationWriter writer)
        {
            if (m_Spec.Rank == 1)
            {
                writer.AddList(m_Values);
                return m_Values.Length;
            }

            // A table written flat would train well, then misplace all but one agent at inference.
            var columns = m_Spec.Shape[1];
            for (var i = 0; i < m_Values.Length; i++)
                writer[i / columns, i % columns] = m_Values[i];
            return m_Values.Length;
        }
    }
}

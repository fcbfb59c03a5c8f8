using UnityEngine;

namespace Playalike
{
    /// <summary>The cells of a semantic map, in the order that Python's `Voxels` reads.</summary>
    readonly struct VoxelGrid
    {
        readonly int m_Width;
        readonly int m_Height;
        readonly int m_Depth;
        public readonly Vector3 CellSize;

        public VoxelGrid(int width, int height, int depth, Vector3 cellSize)
        {
            m_Width = width;
            m_Height = height;
            m_Depth = depth;
            CellSize = cellSize;
        }

        public int Count => m_Width * m_Height * m_Depth;

        /// <param name="classes">How many there are, counting empty space.</param>
        public string SensorName(string stem, int classes) =>
            $"{stem}_{m_Width}x{m_Height}x{m_Depth}_classes{classes}";

        /// <summary>Where cell `(x * height + y) * depth + z` lies from the map's middle.</summary>
        public Vector3 Centre(int index) => new Vector3(
            (index / (m_Height * m_Depth) - (m_Width - 1) / 2f) * CellSize.x,
            (index / m_Depth % m_Height - (m_Height - 1) / 2f) * CellSize.y,
            (index % m_Depth - (m_Depth - 1) / 2f) * CellSize.z);
    }
}

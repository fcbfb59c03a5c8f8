using System.Collections.Generic;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// A semantic map round the agent: each cell holds the number of the class that occupies it,
    /// counting from 1, or 0 when it is empty. The map is sent flat, because ML-Agents versions
    /// disagree about the order of a rank-3 sensor; its name carries its shape.
    /// </summary>
    [AddComponentMenu("Playalike/Occupancy Sensor")]
    public sealed class OccupancySensor : SpatialSensor
    {
        const int k_MostCellsASide = 32;

        static Collider[] s_Hits = new Collider[16];
        static readonly List<Collider2D> s_Hits2D = new List<Collider2D>(16);

        [Tooltip("Cells to the side, upwards and ahead. A 2D map uses X and Y only.")]
        public Vector3Int Cells = new Vector3Int(5, 5, 5);

        [Tooltip("The size of one cell in world units.")]
        public Vector3 CellSize = Vector3.one;

        [Tooltip("The middle of the map, from the agent. Move it ahead to see further.")]
        public Vector3 Offset;

        [Tooltip("The share of each side of a cell that is not tested, so that what only touches it stays out.")]
        [Range(0, 0.25f)]
        public float Inset = 0.03f;

        [Tooltip("What the map tells apart. The agent's own colliders are left out.")]
        public List<OccupancyClass> Classes = new List<OccupancyClass>
        {
            new OccupancyClass { Name = "Solid", Layers = Physics.AllLayers },
        };

        public OccupancySensor() : base("Occupancy") { }

        VoxelGrid Grid => new VoxelGrid(Cells.x, Cells.y, Is2D ? 1 : Cells.z, CellSize);

        public override ISensor[] CreateSensors()
        {
            var grid = Grid;
            var body = Body;
            var sensorName = grid.SensorName(SensorName, Classes.Count + 1);
            return new ISensor[] { new ArraySensor(sensorName, grid.Count, map => Fill(map, grid, body)) };
        }

        void Fill(float[] map, VoxelGrid grid, Transform body)
        {
            var frame = Frame;
            var rotation = frame.Rotation;
            var size = grid.CellSize * (1 - 2 * Inset);
            var middle = Offset;

            // Layers are raised instead of shrunk: a Plane has no thickness, and would lie in the gap.
            if (!frame.Is2D)
                (size.y, middle.y) = (grid.CellSize.y, middle.y + grid.CellSize.y * Inset);
            for (var cell = 0; cell < map.Length; cell++)
            {
                var centre = frame.ToWorld(middle + grid.Centre(cell));
                map[cell] = frame.Is2D
                    ? ClassIn2D(centre, size, frame.Degrees, body)
                    : ClassIn3D(centre, size, rotation, body);
            }
        }

        int ClassIn3D(Vector3 centre, Vector3 size, Quaternion rotation, Transform body)
        {
            int count;
            while ((count = Physics.OverlapBoxNonAlloc(
                centre, size * 0.5f, s_Hits, rotation, Physics.AllLayers,
                QueryTriggerInteraction.Collide)) == s_Hits.Length)
            {
                s_Hits = new Collider[count * 2];
            }

            var best = 0;
            for (var i = 0; i < count; i++)
                best = Strongest(best, s_Hits[i].gameObject, s_Hits[i].isTrigger, body);
            return best;
        }

        int ClassIn2D(Vector3 centre, Vector3 size, float degrees, Transform body)
        {
            var everything = new ContactFilter2D { useTriggers = true };
            var count = Physics2D.OverlapBox(centre, size, degrees, everything, s_Hits2D);
            var best = 0;
            for (var i = 0; i < count; i++)
                best = Strongest(best, s_Hits2D[i].gameObject, s_Hits2D[i].isTrigger, body);
            return best;
        }

        int Strongest(int best, GameObject thing, bool isTrigger, Transform body)
        {
            if (thing.transform.IsChildOf(body))
                return best;
            for (var number = 1; number <= Classes.Count; number++)
            {
                if (Outranks(number, best) && Classes[number - 1].Holds(thing, isTrigger))
                    best = number;
            }
            return best;
        }

        bool Outranks(int number, int other)
        {
            if (other == 0)
                return true;
            var order = Classes[number - 1].Priority.CompareTo(Classes[other - 1].Priority);
            return order > 0 || (order == 0 && number < other);
        }

        void OnValidate()
        {
            Cells.Clamp(Vector3Int.one, Vector3Int.one * k_MostCellsASide);
            CellSize = Vector3.Max(CellSize, Vector3.one * 0.01f);
        }

        void OnDrawGizmosSelected()
        {
            var grid = Grid;
            var map = new float[grid.Count];
            Fill(map, grid, Body);

            Gizmos.matrix = Matrix4x4.TRS(Frame.ToWorld(Offset), Frame.Rotation, Vector3.one);
            Gizmos.color = Color.white;
            Gizmos.DrawWireCube(Vector3.zero, grid.Centre(grid.Count - 1) * 2 + CellSize);
            for (var cell = 0; cell < map.Length; cell++)
            {
                if (map[cell] == 0)
                    continue;
                var colour = Classes[(int)map[cell] - 1].Colour;
                Gizmos.color = new Color(colour.r, colour.g, colour.b, 0.4f);
                Gizmos.DrawCube(grid.Centre(cell), CellSize * 0.9f);
            }
            Gizmos.matrix = Matrix4x4.identity;
        }
    }
}

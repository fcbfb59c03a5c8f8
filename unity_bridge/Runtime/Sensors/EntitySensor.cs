using System;
using System.Collections.Generic;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// The nearest Sensed Entities, nearest first. A row is a place as the goal sensor gives it,
    /// then a 1 in the column of its kind. That 1 keeps an entity at the agent's own
    /// position from reading as one of the zero rows that pad the list.
    /// </summary>
    [AddComponentMenu("Playalike/Entity Sensor")]
    public sealed class EntitySensor : SpatialSensor
    {
        [Tooltip("The kinds of Sensed Entity to list.")]
        public List<string> Kinds = new List<string> { "Enemy" };

        [Tooltip("How many to list. Further ones are left out.")]
        [Range(1, 64)]
        public int MostEntities = 8;

        [Tooltip("How far the agent senses them, in world units. Walls do not hide them.")]
        [Min(0.01f)]
        public float Range = 20;

        public EntitySensor() : base("Entities") { }

        public override ISensor[] CreateSensors()
        {
            var kinds = Kinds.ToArray();
            var distances = new float[MostEntities];
            var body = Body;
            var sensor = new ArraySensor(
                SensorName, MostEntities, AgentFrame.PlaceSize + kinds.Length,
                table => Fill(table, distances, kinds, body));
            return new ISensor[] { sensor };
        }

        void Fill(float[] table, float[] distances, string[] kinds, Transform body)
        {
            var frame = Frame;
            var columns = AgentFrame.PlaceSize + kinds.Length;
            Array.Fill(distances, float.PositiveInfinity);
            foreach (var entity in SensedEntity.All)
            {
                var kind = Array.IndexOf(kinds, entity.Kind);
                if (kind < 0 || entity.transform.IsChildOf(body))
                    continue;
                var offset = frame.ToLocal(entity.transform.position);
                var distance = offset.magnitude;
                if (!(distance <= Range && distance < distances[distances.Length - 1]))
                    continue;

                var start = OpenRow(table, distances, columns, distance) * columns;
                frame.WritePlace(offset, Range, table.AsSpan(start));
                table[start + AgentFrame.PlaceSize + kind] = 1;
            }
        }

        /// <summary>Moves further rows down, dropping the last, and returns the emptied row.</summary>
        static int OpenRow(float[] table, float[] distances, int columns, float distance)
        {
            var row = distances.Length - 1;
            for (; row > 0 && distances[row - 1] > distance; row--)
            {
                distances[row] = distances[row - 1];
                Array.Copy(table, (row - 1) * columns, table, row * columns, columns);
            }
            distances[row] = distance;
            Array.Clear(table, row * columns, columns);
            return row;
        }

        void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.yellow;
            Gizmos.DrawWireSphere(transform.position, Range);
        }
    }
}

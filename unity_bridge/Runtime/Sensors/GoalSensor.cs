using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Where the goal is: its offset right, up and ahead over the size of the level, then the sine
    /// and cosine of its bearing. All zeros while there is no goal.
    /// </summary>
    [AddComponentMenu("Playalike/Goal Sensor")]
    public sealed class GoalSensor : SpatialSensor
    {
        [Tooltip("Where the agent is heading. Scripts may change it at any time.")]
        public Transform Goal;

        [Tooltip("While Goal is empty, the nearest Sensed Entity of this kind is the goal.")]
        public string Kind = "Goal";

        [Tooltip("About how far across the level is, in world units.")]
        [Min(0.01f)]
        public float LevelSize = 50;

        public GoalSensor() : base("Goal") { }

        public override ISensor[] CreateSensors() =>
            new ISensor[] { new ArraySensor(SensorName, AgentFrame.PlaceSize, Fill) };

        void Fill(float[] values)
        {
            var frame = Frame;
            var goal = Find(frame);
            if (goal != null)
                frame.WritePlace(frame.ToLocal(goal.position), LevelSize, values);
        }

        Transform Find(AgentFrame frame)
        {
            if (Goal != null)
                return Goal;
            Transform nearest = null;
            var least = float.PositiveInfinity;
            foreach (var entity in SensedEntity.All)
            {
                if (entity.Kind != Kind)
                    continue;
                var distance = frame.ToLocal(entity.transform.position).magnitude;
                if (distance < least)
                    (nearest, least) = (entity.transform, distance);
            }
            return nearest;
        }

        void OnDrawGizmosSelected()
        {
            var goal = Find(Frame);
            Gizmos.color = Color.green;
            if (goal != null)
                Gizmos.DrawLine(transform.position, goal.position);
        }
    }
}

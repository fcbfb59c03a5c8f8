using Unity.MLAgents;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>A sensor that describes the world as seen from its own transform.</summary>
    public abstract class SpatialSensor : SensorComponent
    {
        [Tooltip("Must differ from the agent's other sensors. Recordings and models hold it.")]
        public string SensorName;

        [Tooltip("The game lies in the XY plane and uses 2D physics.")]
        public bool Is2D;

        [Tooltip("Ahead is where the agent faces. Untick for a body that rolls or spins.")]
        public bool TurnWithAgent = true;

        protected SpatialSensor(string defaultName) => SensorName = defaultName;

        internal AgentFrame Frame
        {
            get
            {
                var angles = TurnWithAgent ? transform.eulerAngles : Vector3.zero;
                return new AgentFrame(transform.position, Is2D ? angles.z : angles.y, Is2D);
            }
        }

        /// <summary>The agent, whose own parts a sensor leaves out.</summary>
        internal Transform Body
        {
            get
            {
                var agent = GetComponentInParent<Agent>(true);
                return agent == null ? transform : agent.transform;
            }
        }

        protected virtual void Reset() => Is2D = GetComponentInParent<Collider2D>() != null;
    }
}

#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System.Reflection;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;

namespace Playalike
{
    /// <summary>
    /// The three facts that ML-Agents 3 and 4 know but do not publish. None is read per decision.
    /// </summary>
    static class AgentInternals
    {
        const BindingFlags k_Private = BindingFlags.NonPublic | BindingFlags.Instance;

        /// <summary>Null where code stripping has removed the constant.</summary>
        public static readonly string PackageVersion = (string)typeof(Academy)
            .GetField("k_PackageVersion", BindingFlags.NonPublic | BindingFlags.Static)?.GetValue(null);

        /// <summary>What the agent last sent: its reward, and whether a limit interrupted it.</summary>
        public static AgentInfo LastSent(Agent agent) =>
            (AgentInfo)typeof(Agent).GetField("m_Info", k_Private).GetValue(agent);

        /// <summary>The actions of Behavior Parameters and of every Actuator Component, in order.</summary>
        public static ActionSpec AllActions(Agent agent)
        {
            var actuators = typeof(Agent).GetField("m_ActuatorManager", k_Private).GetValue(agent);
            return (ActionSpec)actuators.GetType().GetMethod("GetCombinedActionSpec").Invoke(actuators, null);
        }
    }
}
#endif

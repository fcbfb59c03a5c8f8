#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using Unity.MLAgents.Actuators;

namespace Playalike
{
    /// <summary>Notices actions that never change, which is how a dead input binding looks.</summary>
    sealed class IdleWatch
    {
        public const float Seconds = 10;

        int m_LastActions;
        float m_ChangedAt;

        public IdleWatch(in ActionBuffers actions, float now) => (m_LastActions, m_ChangedAt) = (Digest(actions), now);

        public void See(in ActionBuffers actions, float now)
        {
            var digest = Digest(actions);
            if (digest != m_LastActions)
                (m_LastActions, m_ChangedAt) = (digest, now);
        }

        public bool IsIdle(float now) => now - m_ChangedAt >= Seconds;

        static int Digest(in ActionBuffers actions)
        {
            var digest = new HashCode();
            for (var i = 0; i < actions.ContinuousActions.Length; i++)
                digest.Add(actions.ContinuousActions[i]);
            for (var i = 0; i < actions.DiscreteActions.Length; i++)
                digest.Add(actions.DiscreteActions[i]);
            return digest.ToHashCode();
        }
    }
}
#endif

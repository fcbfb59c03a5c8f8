using System;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Axes that turn with an agent but never tilt: x to its right, y up, z ahead. They turn
    /// about y in 3D and about z in 2D, where depth is ignored.
    /// </summary>
    readonly struct AgentFrame
    {
        public const int PlaceSize = 5;

        readonly Vector3 m_Origin;
        public readonly float Degrees;
        public readonly bool Is2D;
        readonly float m_Sin;
        readonly float m_Cos;

        public AgentFrame(Vector3 origin, float degrees, bool is2D)
        {
            m_Origin = origin;
            Degrees = degrees;
            Is2D = is2D;
            m_Sin = Mathf.Sin(degrees * Mathf.Deg2Rad);
            m_Cos = Mathf.Cos(degrees * Mathf.Deg2Rad);
        }

        public Quaternion Rotation =>
            Is2D ? Quaternion.Euler(0, 0, Degrees) : Quaternion.Euler(0, Degrees, 0);

        public Vector3 ToWorld(Vector3 local) => m_Origin + Turn(local, m_Sin);

        public Vector3 ToLocal(Vector3 world) => Turn(world - m_Origin, -m_Sin);

        /// <summary>
        /// Describes a place: its offset right, up and ahead in units of `scale`, then the sine and
        /// cosine of its bearing, which stay large when it is near. In 2D, bearings count from up.
        /// </summary>
        public void WritePlace(Vector3 local, float scale, Span<float> place)
        {
            var bearing = new Vector2(local.x, Is2D ? local.y : local.z).normalized;
            (place[0], place[1], place[2]) = (local.x / scale, local.y / scale, local.z / scale);
            (place[3], place[4]) = (bearing.x, bearing.y);
        }

        Vector3 Turn(Vector3 v, float sin) => Is2D
            ? new Vector3(v.x * m_Cos - v.y * sin, v.x * sin + v.y * m_Cos, 0)
            : new Vector3(v.x * m_Cos + v.z * sin, v.y, v.z * m_Cos - v.x * sin);
    }
}

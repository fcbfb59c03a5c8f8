using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public static class Mathf
    {
        public static float Sin(float angle) => MathF.Sin(angle);
        public static float Cos(float angle) => MathF.Cos(angle);
        public static int Min(int one, int other) => Math.Min(one, other);
        public static float Min(float one, float other) => Math.Min(one, other);
        public static float Max(float one, float other) => Math.Max(one, other);
        public static float Clamp(float value, float least, float most) => Math.Clamp(value, least, most);
    }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);

        public Vector2 normalized => MathF.Sqrt(x * x + y * y) is var length && length > 1e-5f ? new(x / length, y / length) : default;

        public static implicit operator Vector2(Vector3 v) => new(v.x, v.y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;
        public static Vector3 one => new(1, 1, 1);
        public float magnitude => MathF.Sqrt(x * x + y * y + z * z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float scale) => new(a.x * scale, a.y * scale, a.z * scale);
    }

    public struct Vector3Int
    {
        public Vector3Int(int x, int y, int z) => (this.x, this.y, this.z) = (x, y, z);

        public int x { get; }
        public int y { get; }
        public int z { get; }
    }

    public struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) => default;
    }

    public struct Color
    {
        public Color(float r, float g, float b) { }
    }

    public struct LayerMask
    {
        public int value { get; set; }

        public static implicit operator LayerMask(int bits) => new() { value = bits };
    }

    public struct ContactFilter2D
    {
        public bool useTriggers;
    }

    public enum QueryTriggerInteraction { }

    /// <summary>An upright box the size of its transform, which a query finds by its centre alone.</summary>
    public class Collider : Component
    {
        internal static readonly List<Collider> All = new();

        public Collider() => All.Add(this);

        public bool isTrigger { get; set; }

        internal bool Holds(Vector3 point)
        {
            var (offset, half) = (point - transform.position, transform.localScale * 0.5f);
            return Math.Abs(offset.x) < half.x && Math.Abs(offset.y) < half.y && Math.Abs(offset.z) < half.z;
        }
    }

    public class BoxCollider : Collider { }

    public class Collider2D : Collider { }

    public class BoxCollider2D : Collider2D { }

    public static class Physics
    {
        public static int OverlapBoxNonAlloc(
            Vector3 centre, Vector3 half, Collider[] hits, Quaternion rotation, int layers, QueryTriggerInteraction triggers)
        {
            var count = 0;
            foreach (var collider in Collider.All)
            {
                if (count < hits.Length && collider is not Collider2D && collider.Holds(centre))
                    hits[count++] = collider;
            }
            return count;
        }
    }

    public static class Physics2D
    {
        public static int OverlapBox(Vector2 centre, Vector2 size, float angle, ContactFilter2D filter, List<Collider2D> hits)
        {
            hits.Clear();
            foreach (var collider in Collider.All)
            {
                if (collider is Collider2D flat && flat.Holds(new(centre.x, centre.y, flat.transform.position.z)))
                    hits.Add(flat);
            }
            return hits.Count;
        }
    }
}

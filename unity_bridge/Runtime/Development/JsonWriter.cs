#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// Writes one JSON object at a time into a buffer that it reuses. JsonUtility cannot leave a
    /// key out or write a map, and allocates for every message.
    /// </summary>
    sealed class JsonWriter
    {
        byte[] m_Bytes = new byte[256];
        int m_Length;
        bool m_NeedsComma;

        public JsonWriter Begin()
        {
            m_Length = 0;
            m_NeedsComma = false;
            return Open("{");
        }

        /// <summary>The object as one line of UTF-8, valid until the next `Begin`.</summary>
        public ArraySegment<byte> End()
        {
            Close("}\n");
            return new ArraySegment<byte>(m_Bytes, 0, m_Length);
        }

        /// <summary>A null leaves its key out, here and in the other overloads.</summary>
        public JsonWriter Add(string key, string value) => value == null ? this : Key(key).Text(value);

        public JsonWriter Add(string key, int? value) => value == null ? this : Key(key).Whole(value.Value);

        public JsonWriter Add(string key, float? value) => value == null ? this : Key(key).Real(value.Value);

        public JsonWriter Add(string key, bool value) => Key(key).Item(value ? "true" : "false");

        public JsonWriter Add(string key, Vector3? value) => value is Vector3 point
            ? Key(key).Open("[").Real(point.x).Real(point.y).Real(point.z).Close("]")
            : this;

        public JsonWriter AddList(string key, IEnumerable<string> values) => List(key, values, Text);

        public JsonWriter AddList(string key, IEnumerable<int> values) => List(key, values, Whole);

        public JsonWriter BeginMap(string key) => Key(key).Open("{");

        public JsonWriter EndMap() => Close("}");

        JsonWriter List<T>(string key, IEnumerable<T> values, Func<T, JsonWriter> write)
        {
            if (values == null)
                return this;
            Key(key).Open("[");
            foreach (var value in values)
                write(value);
            return Close("]");
        }

        JsonWriter Key(string key)
        {
            Text(key).Put(":");
            m_NeedsComma = false;
            return this;
        }

        JsonWriter Whole(int value)
        {
            Span<char> digits = stackalloc char[16];
            value.TryFormat(digits, out var length, default, CultureInfo.InvariantCulture);
            return Item(digits.Slice(0, length));
        }

        JsonWriter Real(float value)
        {
            if (!float.IsFinite(value))
                return Item("null");
            Span<char> digits = stackalloc char[32];
            value.TryFormat(digits, out var length, default, CultureInfo.InvariantCulture);
            return Item(digits.Slice(0, length));
        }

        JsonWriter Text(string text)
        {
            Item("\"");
            var start = 0;
            for (var i = 0; i < text.Length; i++)
            {
                // Line readers also break at the last three, which JSON itself would allow.
                if (!(text[i] is < ' ' or '"' or '\\' or '\u0085' or '\u2028' or '\u2029'))
                    continue;
                Put(text.AsSpan(start, i - start));
                Put($"\\u{(int)text[i]:x4}");
                start = i + 1;
            }
            Put(text.AsSpan(start));
            return Close("\"");
        }

        JsonWriter Open(string bracket)
        {
            Item(bracket);
            m_NeedsComma = false;
            return this;
        }

        JsonWriter Item(ReadOnlySpan<char> text)
        {
            if (m_NeedsComma)
                Put(",");
            return Close(text);
        }

        JsonWriter Close(ReadOnlySpan<char> text)
        {
            Put(text);
            m_NeedsComma = true;
            return this;
        }

        void Put(ReadOnlySpan<char> text)
        {
            // An empty span pins to a null pointer, which not every runtime's encoder accepts.
            if (text.IsEmpty)
                return;
            var most = m_Length + Encoding.UTF8.GetMaxByteCount(text.Length);
            if (most > m_Bytes.Length)
                Array.Resize(ref m_Bytes, most * 2);
            m_Length += Encoding.UTF8.GetBytes(text, m_Bytes.AsSpan(m_Length));
        }
    }
}
#endif

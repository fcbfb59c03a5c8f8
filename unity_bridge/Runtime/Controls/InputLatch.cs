using System;

namespace Playalike
{
    /// <summary>
    /// Keeps a tap until the next decision. `Heuristic` runs only at decisions, so a key that went
    /// down and up between two would never be seen. Call `Sample` in `Update`, and `Read` once in
    /// `Heuristic`.
    /// </summary>
    public sealed class InputLatch
    {
        float m_Now;
        float m_Tap;

        public void Sample(bool isDown) => Sample(isDown ? 1f : 0f);

        /// <param name="value">An axis, at rest on exactly 0.</param>
        public void Sample(float value)
        {
            var begins = m_Tap == 0 && !SameWay(value, m_Now);
            var grows = SameWay(value, m_Tap) && Math.Abs(value) > Math.Abs(m_Tap);
            if (begins || grows)
                m_Tap = value;
            m_Now = value;
        }

        /// <summary>
        /// The present value, unless a press has come and gone since the last read: then the
        /// furthest that it reached. A key that was merely let go does not count a second time.
        /// </summary>
        public float Read()
        {
            var value = m_Tap == 0 || SameWay(m_Now, m_Tap) ? m_Now : m_Tap;
            m_Tap = 0;
            return value;
        }

        /// <summary>`Read`, for a key or a button.</summary>
        public bool ReadButton() => Read() != 0;

        static bool SameWay(float one, float other) => one * other > 0;
    }
}

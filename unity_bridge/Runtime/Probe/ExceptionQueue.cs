#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System.Collections.Generic;

namespace Playalike
{
    /// <summary>
    /// Hands logged exceptions from any thread to the main one. One that is thrown on every frame
    /// waits here once, and passes once a second.
    /// </summary>
    sealed class ExceptionQueue
    {
        const int k_MostWaiting = 100;

        readonly Queue<(string Message, string Stack)> m_Waiting = new Queue<(string, string)>();
        readonly HashSet<(string Message, string Stack)> m_Passed = new HashSet<(string, string)>();
        float m_ForgottenAt;

        public void Add(string message, string stack)
        {
            lock (m_Waiting)
            {
                if (m_Waiting.Count < k_MostWaiting && !m_Waiting.Contains((message, stack)))
                    m_Waiting.Enqueue((message, stack));
            }
        }

        public bool TryTake(float now, out (string Message, string Stack) exception)
        {
            if (now - m_ForgottenAt >= 1)
            {
                m_Passed.Clear();
                m_ForgottenAt = now;
            }
            lock (m_Waiting)
            {
                while (m_Waiting.TryDequeue(out exception))
                {
                    if (m_Passed.Add(exception))
                        return true;
                }
            }
            return false;
        }
    }
}
#endif

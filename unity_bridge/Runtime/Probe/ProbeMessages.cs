#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using UnityEngine;

namespace Playalike
{
    /// <summary>The probe's messages, as Python's `playalike.games.probe` reads them.</summary>
    sealed class ProbeMessages
    {
        readonly JsonWriter m_Json = new JsonWriter();
        readonly Action<ArraySegment<byte>> m_Send;

        /// <param name="send">Gets each message as one line, and must not keep the bytes.</param>
        public ProbeMessages(Action<ArraySegment<byte>> send) => m_Send = send;

        public void Session(GameFacts facts) => Send(facts.AddTo(Start("session")));

        public void Begin(int agent, int? seed, PersonaSlider mix)
        {
            var json = Start("begin", agent).Add("seed", seed);
            if (mix != null && mix.Personas.Count > 0)
            {
                json.BeginMap("mix");
                foreach (var persona in mix.Personas)
                    json.Add(persona, mix.GetShare(persona));
                json.EndMap();
            }
            Send(json);
        }

        public void Outcome(int agent, bool completed, string name, Vector3? position) =>
            Send(Start("outcome", agent).Add("completed", completed).Add("name", name).Add("position", position));

        public void Event(int agent, string name, Vector3 position) =>
            Send(Start("event", agent).Add("name", name).Add("position", position));

        public void Exception(int? agent, string message, string stack, Vector3? position) =>
            Send(Start("exception", agent).Add("name", message).Add("detail", stack).Add("position", position));

        public void Position(int agent, Vector3 position, float heading) =>
            Send(Start("position", agent).Add("position", position).Add("heading", heading));

        public void End(int agent, bool interrupted, float reward) =>
            Send(Start("end", agent).Add("interrupted", interrupted).Add("reward", reward));

        public void Quit() => Send(Start("quit"));

        JsonWriter Start(string kind, int? agent = null) => m_Json.Begin().Add("kind", kind).Add("agent", agent);

        void Send(JsonWriter json) => m_Send(json.End());
    }
}
#endif

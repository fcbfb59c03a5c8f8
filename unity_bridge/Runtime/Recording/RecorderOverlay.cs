#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System.Text;
using UnityEngine;

namespace Playalike
{
    /// <summary>The recorder's panel. It takes no input: IMGUI gets none from the Input System.</summary>
    sealed class RecorderOverlay
    {
        readonly GUIContent m_Content = new GUIContent();
        GUIStyle m_Style;

        public static string Describe(PersonaRecorder recorder, RecordingSession session, LiveTake live)
        {
            var text = new StringBuilder(live == null
                ? $"Playalike: {recorder.name}\n"
                : $"RECORDING {recorder.name}, episode {live.Take.Episode + 1}\n");
            for (var i = 0; i < session.Personas.Count; i++)
            {
                var isChosen = session.Personas[i] == session.Persona;
                var seconds = session.Seconds[i] + (isChosen && live != null ? live.Take.KeptSeconds : 0);
                text.Append($"{(isChosen ? ">" : "  ")} {session.Personas[i]}  {RecordingsFolder.Minutes(seconds)}\n");
            }
            text.Append(live == null
                ? $"{recorder.NextPersonaKey} persona   {recorder.RecordKey} record   {recorder.TakeOverKey} take over"
                : $"{recorder.RecordKey} stop   {recorder.DiscardEpisodeKey} discard episode");
            if (live != null || session.LastTake != null)
                text.Append($"   {recorder.DiscardTakeKey} discard take");
            if (session.Notice != null)
                text.Append('\n').Append(session.Notice);
            return text.ToString();
        }

        public void Show(string text) => m_Content.text = text;

        public void Draw(bool isRecording)
        {
            m_Style ??= new GUIStyle(GUI.skin.box)
            {
                alignment = TextAnchor.UpperLeft,
                padding = new RectOffset(10, 10, 8, 8),
                richText = false,
                wordWrap = true,
            };
            m_Style.fontSize = Mathf.Max(12, Screen.height / 50);
            m_Style.normal.textColor = isRecording ? new Color(1, 0.6f, 0.55f) : Color.white;
            var width = Mathf.Min(m_Style.fontSize * 32, Screen.width - 20);
            GUI.Box(new Rect(10, 10, width, m_Style.CalcHeight(m_Content, width)), m_Content, m_Style);
        }
    }
}
#endif

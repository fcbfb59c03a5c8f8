using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Unity.MLAgents;
using UnityEditor;
using UnityEngine;

namespace Playalike
{
    /// <summary>From a selected object to a trained NPC, from the top of the window down.</summary>
    sealed class PlayalikeWindow : EditorWindow
    {
        const double k_SecondsBetweenLooks = 0.5;

        [SerializeField]
        GameObject m_Selected;

        readonly TrainingPanel m_Training = new TrainingPanel();
        readonly List<(string Persona, string Amount)> m_Personas = new List<(string, string)>();
        List<Advice> m_Advice = new List<Advice>();
        RecordingsFolder m_Recordings;
        Vector2 m_Scroll;
        double m_LookedAt;
        bool m_IsStale;

        bool HasAgent => m_Selected != null && m_Selected.TryGetComponent<Agent>(out _);

        [MenuItem("Window/Playalike")]
        static void Open() => GetWindow<PlayalikeWindow>("Playalike");

        void OnEnable()
        {
            // Unlike OnInspectorUpdate, this goes on while the window's tab is hidden.
            EditorApplication.update += FollowTraining;
            EditorApplication.playModeStateChanged += OnPlayModeChanged;
            Undo.undoRedoEvent += OnUndoRedo;
            OnSelectionChange();
        }

        void OnDisable()
        {
            EditorApplication.update -= FollowTraining;
            EditorApplication.playModeStateChanged -= OnPlayModeChanged;
            Undo.undoRedoEvent -= OnUndoRedo;
        }

        void OnSelectionChange()
        {
            var selected = Selection.activeGameObject;
            if (selected != null && !EditorUtility.IsPersistent(selected))
            {
                var agent = selected.GetComponentInParent<Agent>(true);
                m_Selected = agent != null ? agent.gameObject : selected;
            }
            MarkStale();
        }

        void OnFocus() => OnSelectionChange();

        void OnHierarchyChange()
        {
            // A running game changes its hierarchy all the time.
            if (!EditorApplication.isPlaying)
                MarkStale();
        }

        void OnPlayModeChanged(PlayModeStateChange change) => MarkStale();

        void OnUndoRedo(in UndoRedoInfo undo) => MarkStale();

        void OnGUI()
        {
            // What is drawn may change only before Unity works out the layout.
            if (m_Recordings == null || (m_IsStale && Event.current.type == EventType.Layout))
                Refresh();

            using var view = new EditorGUILayout.ScrollViewScope(m_Scroll);
            m_Scroll = view.scrollPosition;
            Heading(m_Selected == null ? "Agent" : $"Agent: {m_Selected.name}");
            DrawAdvice();
            Heading("Recordings");
            DrawRecordings();
            Heading("Training");
            m_Training.Draw(HasAgent ? m_Selected : null, m_Recordings, Act);
        }

        void DrawAdvice()
        {
            foreach (var advice in m_Advice)
            {
                EditorGUILayout.HelpBox(advice.Text, advice.IsFault ? MessageType.Warning : MessageType.Info);
                if (advice.Fix != null && GUILayout.Button(advice.FixLabel))
                    Act(advice.Fix);
            }
        }

        void DrawRecordings()
        {
            foreach (var (persona, amount) in m_Personas)
                EditorGUILayout.LabelField(persona, amount);
            using (new EditorGUI.DisabledScope(!Directory.Exists(m_Recordings.Location)))
            {
                if (GUILayout.Button(new GUIContent("Show the folder", m_Recordings.Location)))
                    Act(() => EditorUtility.RevealInFinder(m_Recordings.Location));
            }
        }

        void Refresh()
        {
            m_IsStale = false;
            var recorder = m_Selected == null ? null : m_Selected.GetComponent<PersonaRecorder>();
            m_Recordings = new RecordingsFolder(recorder == null ? PersonaRecorder.DefaultFolder : recorder.Folder);
            m_Personas.Clear();
            foreach (var persona in m_Recordings.Personas(recorder == null ? new List<string>() : recorder.Personas))
            {
                var takes = m_Recordings.Takes(persona);
                var minutes = RecordingsFolder.Minutes(takes.Sum(RecordingsFolder.KeptSeconds));
                m_Personas.Add((persona, $"{minutes} in {takes.Length} {(takes.Length == 1 ? "take" : "takes")}"));
            }

            m_Advice = new List<Advice>();
            if (m_Selected == null)
                m_Advice.Add(Advice.Offer("Select the player, or an NPC, in the Hierarchy."));
            else if (EditorApplication.isPlaying)
                m_Advice.Add(Advice.Offer("The agent is checked outside Play mode."));
            else
                m_Advice = AgentChecks.Of(m_Selected).DefaultIfEmpty(Advice.Offer("Ready.")).ToList();
        }

        void FollowTraining()
        {
            if (EditorApplication.timeSinceStartup - m_LookedAt < k_SecondsBetweenLooks)
                return;
            m_LookedAt = EditorApplication.timeSinceStartup;
            if (m_Training.Follow())
                Repaint();
        }

        // Imports and dialogs break the layout if they run in the middle of drawing.
        void Act(Action action) => EditorApplication.delayCall += () =>
        {
            action();
            MarkStale();
        };

        void MarkStale()
        {
            m_IsStale = true;
            Repaint();
        }

        static void Heading(string text)
        {
            EditorGUILayout.Space();
            EditorGUILayout.LabelField(text, EditorStyles.boldLabel);
        }
    }
}

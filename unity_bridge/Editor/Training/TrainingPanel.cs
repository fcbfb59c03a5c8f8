using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Globalization;
using System.IO;
using Unity.MLAgents.Policies;
using UnityEditor;
using UnityEngine;

namespace Playalike
{
    /// <summary>The part of the window that runs `playalike train` and `playalike doctor`.</summary>
    sealed class TrainingPanel
    {
        // SessionState outlives the script reload on entering Play mode, and the window itself.
        const string k_Job = "Playalike.Job";
        const string k_Run = "Playalike.Run";
        const string k_PressedPlay = "Playalike.PressedPlay";
        const string k_Python = "Playalike.Python";
        const string k_Minutes = "Playalike.Minutes";

        JobState m_State;
        JobState m_Shown;

        static string Project => Path.GetDirectoryName(Application.dataPath);

        static CommandJob Job =>
            SessionState.GetString(k_Job, "") is { Length: > 0 } folder ? new CommandJob(folder) : null;

        /// <summary>The folder of the training, or empty if the job is not one.</summary>
        static string Run => SessionState.GetString(k_Run, "");

        static string Model => Path.Combine(Run, "persona.onnx");

        static string Python
        {
            get
            {
                var isWindows = Application.platform == RuntimePlatform.WindowsEditor;
                var chosen = EditorUserSettings.GetConfigValue(k_Python);
                return !string.IsNullOrEmpty(chosen) ? chosen
                    : isWindows ? @".venv\Scripts\python.exe" : ".venv/bin/python";
            }
        }

        /// <returns>Whether there is something new to draw.</returns>
        public bool Follow()
        {
            if (m_State?.IsRunning == false || Job == null)
                return false;
            m_State = Job.Look();
            if (m_State.IsRunning && m_State.HasAskedForPlay && !SessionState.GetBool(k_PressedPlay, false))
            {
                SessionState.SetBool(k_PressedPlay, true);
                EditorApplication.EnterPlaymode();
            }
            return true;
        }

        /// <param name="act">Runs what a button does, once drawing is over.</param>
        public void Draw(GameObject agent, RecordingsFolder recordings, Action<Action> act)
        {
            if (Event.current.type == EventType.Layout)
                m_Shown = m_State;
            using (new EditorGUI.DisabledScope(m_Shown?.IsRunning == true || EditorApplication.isPlaying))
                DrawStart(agent, recordings, act);
            if (m_Shown == null)
                return;
            if (m_Shown.IsRunning)
                DrawRunning(act);
            else if (Run != "" && File.Exists(Model))
                DrawTrained(agent, act);

            var text = $"{m_Shown.Notices}\n{m_Shown.Result}".Trim();
            var hasFailed = !m_Shown.IsRunning && !m_Shown.HasSucceeded && !Job.IsCancelled;
            if (text != "" || hasFailed)
                EditorGUILayout.HelpBox(text, hasFailed ? MessageType.Error : MessageType.None);
            if (GUILayout.Button("Show the log"))
                act(() => EditorUtility.RevealInFinder(Path.Combine(Job.Folder, "log.txt")));
        }

        void DrawStart(GameObject agent, RecordingsFolder recordings, Action<Action> act)
        {
            var python = EditorGUILayout.TextField(
                new GUIContent("Python", "The interpreter that has Playalike: a full path, or one from the project."),
                    Python);
            if (python != Python)
                EditorUserSettings.SetConfigValue(k_Python, python);
            var minutes = Mathf.Max(0, EditorGUILayout.FloatField(
                new GUIContent("Minutes", "0 trains until it no longer improves."),
                    SessionState.GetFloat(k_Minutes, 0)));
            SessionState.SetFloat(k_Minutes, minutes);

            using var row = new EditorGUILayout.HorizontalScope();
            if (GUILayout.Button("Check Python"))
                act(() => Start("", "doctor"));
            using (new EditorGUI.DisabledScope(agent == null))
            {
                if (GUILayout.Button("Train"))
                    act(() => Train(agent, recordings, minutes));
            }
        }

        void DrawRunning(Action<Action> act)
        {
            EditorGUI.ProgressBar(EditorGUILayout.GetControlRect(), m_Shown.Share, m_Shown.Progress ?? "Starting");
            using var row = new EditorGUILayout.HorizontalScope();
            using (new EditorGUI.DisabledScope(!Directory.Exists(Run)))
            {
                if (GUILayout.Button("Finish now"))
                    act(() => File.WriteAllText(Path.Combine(Run, "stop"), ""));
            }
            if (GUILayout.Button("Cancel"))
                act(Job.Cancel);
        }

        /// <summary>A run that failed, or that lost the game, still leaves its best model.</summary>
        static void DrawTrained(GameObject agent, Action<Action> act)
        {
            using var row = new EditorGUILayout.HorizontalScope();
            using (new EditorGUI.DisabledScope(agent == null || EditorApplication.isPlaying))
            {
                if (GUILayout.Button(agent == null ? "Assign the model" : $"Assign the model to {agent.name}"))
                    act(() => ModelAssets.Assign(Model, agent));
            }
            var report = Path.Combine(Run, "report.html");
            using (new EditorGUI.DisabledScope(!File.Exists(report)))
            {
                if (GUILayout.Button("Open the report"))
                    act(() => EditorUtility.OpenWithDefaultApp(report));
            }
        }

        void Train(GameObject agent, RecordingsFolder recordings, float minutes)
        {
            var run = DatedFile.NewPath(Path.Combine(Project, "runs"), "");
            var behaviour = agent.GetComponent<BehaviorParameters>().BehaviorName;
            var arguments = new List<string>
            {
                "train", recordings.Location, $"--out={run}", "--game=editor", $"--behaviour={behaviour}",
            };
            if (minutes > 0)
                arguments.Add($"--minutes={minutes.ToString(CultureInfo.InvariantCulture)}");
            Start(run, arguments.ToArray());
        }

        void Start(string run, params string[] arguments)
        {
            var package = UnityEditor.PackageManager.PackageInfo.FindForAssembly(typeof(TrainingPanel).Assembly);
            var job = new CommandJob(DatedFile.NewPath(Path.Combine(Project, "Logs", "Playalike"), ""));

            // Windows' "Copy as path" puts quotes round it.
            var python = Path.Combine(Project, Python.Trim().Trim('"'));
            try
            {
                job.Start(python, Path.Combine(package.resolvedPath, "Editor", "Training"), arguments);
            }
            catch (Win32Exception error)
            {
                EditorUtility.DisplayDialog(
                    "Playalike", $"{python} cannot be started: {error.Message}\n\n" +
                    "Set Python to the interpreter in which you installed Playalike.", "OK");
                return;
            }
            SessionState.SetString(k_Job, job.Folder);
            SessionState.SetString(k_Run, run);
            SessionState.SetBool(k_PressedPlay, false);
            m_State = job.Look();
        }
    }
}

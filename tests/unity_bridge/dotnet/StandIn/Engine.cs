// A stand-in for Unity's native engine: just enough for the real ML-Agents assemblies and the
// package's components to run under dotnet. It answers for every UnityEngine.* assembly.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace StandIn
{
    /// <summary>The player loop, with one physics step in each frame, and the harness's levers.</summary>
    public static class Engine
    {
        public static readonly HashSet<int> HeldKeys = new();
        public static readonly HashSet<int> NewKeys = new();
        public static readonly List<string> Warnings = new();
        public static readonly List<string> Errors = new();
        public static string Home;
        public static string Scene = "Level";
        public static int Frames;
        public static bool WantsToQuit;

        /// <summary>What Update and LateUpdate have allocated; ML-Agents runs in FixedUpdate.</summary>
        public static long BytesAllocatedInUpdates;

        internal static readonly List<MonoBehaviour> Running = new();
        internal static readonly List<UnityEngine.Object> Doomed = new();

        public static void Start(Assembly game)
        {
            const BindingFlags statics = BindingFlags.Static | BindingFlags.NonPublic;
            var methods = game.GetTypes().SelectMany(type => type.GetMethods(statics)).Where(method => method.Name == "Restart");
            foreach (var method in methods.Where(method => method.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute))))
                method.Invoke(null, null);
        }

        public static void Frame()
        {
            Frames++;
            Broadcast("FixedUpdate");
            var before = GC.GetAllocatedBytesForCurrentThread();
            Broadcast("Update");
            Broadcast("LateUpdate");
            BytesAllocatedInUpdates += GC.GetAllocatedBytesForCurrentThread() - before;
            NewKeys.Clear();
            Doomed.ForEach(UnityEngine.Object.DestroyImmediate);
            Doomed.Clear();
        }

        /// <summary>As in Unity, `quitting` comes first, and only then is everything disabled.</summary>
        public static void Quit()
        {
            Application.RaiseQuitting();
            foreach (var behaviour in Running.ToArray())
                UnityEngine.Object.DestroyImmediate(behaviour.gameObject);
        }

        static void Broadcast(string message)
        {
            for (var i = 0; i < Running.Count; i++)
                Running[i].Send(message);
        }
    }
}

namespace UnityEngine
{
    using StandIn;

    public enum LogType { Error, Assert, Warning, Log, Exception }
    public enum KeyCode { Space = 32, S = 115, W = 119, F5 = 286, F6, F7, F8, F9 }
    public enum RuntimeInitializeLoadType { }

    public class PropertyAttribute : Attribute { }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType type) { }
    }

    public static class Application
    {
        public delegate void LogCallback(string message, string stack, LogType type);

        public static event Action quitting;
        public static event LogCallback logMessageReceivedThreaded;

        public static bool isEditor => false;
        public static bool isPlaying => true;
        public static int targetFrameRate { get; set; }
        public static string unityVersion => "stand-in";
        public static string dataPath => Engine.Home;
        public static string persistentDataPath => Engine.Home;

        public static void Quit() => Engine.WantsToQuit = true;
        public static void Quit(int status) => Quit();

        internal static void RaiseQuitting() => quitting?.Invoke();

        internal static void RaiseLogged(Exception error) =>
            logMessageReceivedThreaded?.Invoke($"{error.GetType().Name}: {error.Message}", error.StackTrace, LogType.Exception);
    }

    public static class Debug
    {
        public static void Log(object message) => Console.Error.WriteLine(message);
        public static void LogWarning(object message) => Engine.Warnings.Add($"{message}");
        public static void LogWarning(object message, Object context) => LogWarning(message);
        public static void LogWarningFormat(string format, params object[] values) => LogWarning(string.Format(format, values));
        public static void LogError(object message)
        {
            Log(message);
            Engine.Errors.Add($"{message}");
        }

        public static void AssertFormat(bool holds, string format, params object[] values) => Assert(holds, format);

        public static void Assert(bool holds, string message)
        {
            if (!holds)
                LogError(message);
        }

        public static void LogException(Exception error)
        {
            LogError(error);
            Application.RaiseLogged(error);
        }
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.01999999f;
        public static float time => Engine.Frames * 0.02f;
        public static float timeScale { get; set; }
        public static int captureFramerate { get; set; }
    }

    public static class Screen
    {
        public static void SetResolution(int width, int height, bool isFullScreen) { }
    }

    public static class QualitySettings
    {
        public static void SetQualityLevel(int level, bool isExpensive) { }
    }

    public static class Input
    {
        public static bool GetKey(KeyCode key) => Engine.HeldKeys.Contains((int)key);
        public static bool GetKeyDown(KeyCode key) => Engine.NewKeys.Contains((int)key);
    }

    public static class Random
    {
        public static void InitState(int seed) { }
    }

    public static class JsonUtility
    {
        static readonly System.Text.Json.JsonSerializerOptions k_Fields = new() { IncludeFields = true };

        public static T FromJson<T>(string json)
        {
            var made = Activator.CreateInstance<T>();
            FromJsonOverwrite(json, made);
            return made;
        }

        public static void FromJsonOverwrite(string json, object target)
        {
            var node = System.Text.Json.Nodes.JsonNode.Parse(json);
            foreach (var field in target.GetType().GetFields().Where(field => node[field.Name] != null))
                field.SetValue(target, System.Text.Json.JsonSerializer.Deserialize(node[field.Name], field.FieldType, k_Fields));
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public string name => StandIn.Engine.Scene;
    }

    public static class SceneManager
    {
        public static Scene GetActiveScene() => default;
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        public void Invoke() { }
    }

    public class UnityEvent<T>
    {
        public void Invoke(T value) { }
    }
}

namespace UnityEngine.Profiling
{
    public static class Profiler
    {
        public static void BeginSample(string name) { }
        public static void EndSample() { }
    }

    public sealed class CustomSampler
    {
        public static CustomSampler Create(string name, bool collectsGpuData) => new();
        public void Begin() { }
        public void End() { }
    }
}

namespace UnityEngine.Assertions
{
    public static class Assert
    {
        public static void IsTrue(bool holds, string message) => Debug.Assert(holds, message);
    }
}

// The parts of the editor that the package calls. Signatures only, as in Unity's reference source
// for 6000.0; a player build has no editor assembly to compile against.
using System;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum ImportAssetOptions { ForceSynchronousImport }
    public enum MessageType { None, Info, Warning, Error }
    public enum PlayModeStateChange { ExitingEditMode }

    public class InitializeOnLoadMethodAttribute : Attribute { }
    public class CustomEditor : Attribute { public CustomEditor(Type inspectedType) { } }
    public sealed class CustomPropertyDrawer : Attribute { public CustomPropertyDrawer(Type type) { } }

    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { }
        public MenuItem(string itemName, bool isValidateFunction) { }
    }

    public class AssetPostprocessor { }

    public class Editor : ScriptableObject
    {
        public Object target { get; set; }
        public SerializedObject serializedObject { get; }
        public virtual void OnInspectorGUI() => throw null;
    }

    public class EditorWindow : ScriptableObject
    {
        public static T GetWindow<T>(string title) where T : EditorWindow => throw null;
        public void Repaint() => throw null;
    }

    public abstract class PropertyDrawer
    {
        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) => throw null;
    }

    public class SerializedObject : IDisposable
    {
        public SerializedObject(Object obj) { }
        public SerializedProperty FindProperty(string propertyPath) => throw null;
        public void Update() => throw null;
        public bool ApplyModifiedProperties() => throw null;
        public void Dispose() => throw null;
    }

    public class SerializedProperty
    {
        public string stringValue { get; set; }
        public Object objectReferenceValue { get; set; }
    }

    public struct EditorCurveBinding { public string propertyName; }

    public class AnimationUtility
    {
        public static EditorCurveBinding[] GetAnimatableBindings(GameObject targetObject, GameObject root) => throw null;
    }

    public sealed class AssetDatabase
    {
        public static string[] FindAssets(string filter, string[] searchInFolders) => throw null;
        public static string GenerateUniqueAssetPath(string path) => throw null;
        public static string GetAssetPath(Object assetObject) => throw null;
        public static string[] GetDependencies(string pathName, bool recursive) => throw null;
        public static string GUIDToAssetPath(string guid) => throw null;
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => throw null;
        public static Object LoadMainAssetAtPath(string assetPath) => throw null;
        public static void Refresh(ImportAssetOptions options) => throw null;
    }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction update;
        public static CallbackFunction delayCall;
        public static event Action<PlayModeStateChange> playModeStateChanged { add { } remove { } }
        public static bool isPlaying { get; set; }
        public static double timeSinceStartup { get; }
        public static void EnterPlaymode() => throw null;
    }

    public sealed class EditorGUI
    {
        public struct DisabledScope : IDisposable
        {
            public DisabledScope(bool disabled) { }
            public void Dispose() => throw null;
        }

        public static GUIContent BeginProperty(Rect totalPosition, GUIContent label, SerializedProperty property) => throw null;
        public static void EndProperty() => throw null;
        public static int Popup(Rect position, GUIContent label, int selectedIndex, GUIContent[] displayedOptions) => throw null;
        public static void ProgressBar(Rect position, float value, string text) => throw null;
    }

    public sealed class EditorGUILayout
    {
        public class HorizontalScope : GUI.Scope
        {
            public HorizontalScope(params GUILayoutOption[] options) { }
            protected override void CloseScope() => throw null;
        }

        public class ScrollViewScope : GUI.Scope
        {
            public ScrollViewScope(Vector2 scrollPosition, params GUILayoutOption[] options) { }
            public Vector2 scrollPosition { get; }
            protected override void CloseScope() => throw null;
        }

        public static float FloatField(GUIContent label, float value, params GUILayoutOption[] options) => throw null;
        public static Rect GetControlRect(params GUILayoutOption[] options) => throw null;
        public static void HelpBox(string message, MessageType type) => throw null;
        public static void LabelField(string label, GUIStyle style, params GUILayoutOption[] options) => throw null;
        public static void LabelField(string label, string label2, params GUILayoutOption[] options) => throw null;
        public static bool PropertyField(SerializedProperty property, bool includeChildren, params GUILayoutOption[] options) => throw null;
        public static void Slider(SerializedProperty property, float leftValue, float rightValue, GUIContent label, params GUILayoutOption[] options) => throw null;
        public static void Space() => throw null;
        public static string TextField(GUIContent label, string text, params GUILayoutOption[] options) => throw null;
    }

    public sealed class EditorStyles { public static GUIStyle boldLabel { get; } }

    public sealed class EditorUserSettings
    {
        public static string GetConfigValue(string name) => throw null;
        public static void SetConfigValue(string name, string value) => throw null;
    }

    public class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok) => throw null;
        public static bool IsPersistent(Object target) => throw null;
        public static void OpenWithDefaultApp(string fileName) => throw null;
        public static void RevealInFinder(string path) => throw null;
        public static void SetDirty(Object target) => throw null;
    }

    public class FileUtil { public static string GetPhysicalPath(string logicalPath) => throw null; }

    public sealed class ObjectNames { public static string GetUniqueName(string[] existingNames, string name) => throw null; }

    public sealed class PlayerSettings { public static bool runInBackground { get; set; } }

    public sealed class PrefabUtility
    {
        public static bool IsPartOfPrefabInstance(Object componentOrGameObject) => throw null;
        public static void RecordPrefabInstancePropertyModifications(Object targetObject) => throw null;
        public static GameObject SavePrefabAsset(GameObject asset) => throw null;
    }

    public sealed class Selection { public static GameObject activeGameObject { get; set; } }

    public class SessionState
    {
        public static bool GetBool(string key, bool defaultValue) => throw null;
        public static float GetFloat(string key, float defaultValue) => throw null;
        public static string GetString(string key, string defaultValue) => throw null;
        public static void SetBool(string key, bool value) => throw null;
        public static void SetFloat(string key, float value) => throw null;
        public static void SetString(string key, string value) => throw null;
    }

    public struct UndoRedoInfo { }

    public class Undo
    {
        public delegate void UndoRedoEventCallback(in UndoRedoInfo undo);
        public static UndoRedoEventCallback undoRedoEvent;
        public static T AddComponent<T>(GameObject gameObject) where T : Component => throw null;
        public static void RecordObject(Object objectToUndo, string name) => throw null;
    }
}

namespace UnityEditor.Build
{
    public interface IOrderedCallback { int callbackOrder { get; } }
    public interface IPreprocessBuildWithReport : IOrderedCallback { void OnPreprocessBuild(Reporting.BuildReport report); }
    public interface IProcessSceneWithReport : IOrderedCallback { void OnProcessScene(Scene scene, Reporting.BuildReport report); }
}

namespace UnityEditor.Build.Reporting
{
    public sealed class BuildReport : Object { }
}

namespace UnityEditor.PackageManager
{
    public sealed class PackageInfo
    {
        public string resolvedPath { get; }
        public static PackageInfo FindForAssembly(System.Reflection.Assembly assembly) => throw null;
    }
}

namespace UnityEditor.SceneManagement
{
    public enum NewSceneSetup { DefaultGameObjects }
    public enum OpenSceneMode { }

    public sealed class EditorSceneManager : SceneManager
    {
        public delegate void SceneOpenedCallback(Scene scene, OpenSceneMode mode);
        public static event SceneOpenedCallback sceneOpened { add { } remove { } }
        public static Scene NewScene(NewSceneSetup setup) => throw null;
        public static bool SaveCurrentModifiedScenesIfUserWantsTo() => throw null;
        public static bool SaveScene(Scene scene, string dstScenePath) => throw null;
    }
}

namespace UnityEditorInternal
{
    public class InternalEditorUtility
    {
        public static string[] tags { get; }
        public static void AddTag(string tag) => throw null;
    }
}

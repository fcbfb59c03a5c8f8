using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Playalike
{
    /// <summary>
    /// Keeps each Persona Slider's names equal to its model's, which a running game cannot read:
    /// when a model is imported or a scene opened, before Play, and in every build.
    /// </summary>
    sealed class SliderNames : AssetPostprocessor, IPreprocessBuildWithReport, IProcessSceneWithReport
    {
        public int callbackOrder => 0;

        /// <returns>Whether the names changed.</returns>
        public static bool Update(PersonaSlider slider)
        {
            var model = ModelAssets.MetadataOf(slider);
            if (model == null || model.SliderNames.SequenceEqual(slider.Personas))
                return false;
            if (model.Fault != null)
            {
                Debug.LogError($"Playalike: {slider.name}: {model.Fault}", slider);
                return false;
            }
            slider.SetPersonas(model.SliderNames);
            Edits.MarkChanged(slider);
            return true;
        }

        public void OnPreprocessBuild(BuildReport report) => UpdatePrefabs();

        public void OnProcessScene(Scene scene, BuildReport report) => UpdateScene(scene);

        [InitializeOnLoadMethod]
        static void Subscribe()
        {
            EditorSceneManager.sceneOpened += (scene, _) => UpdateScene(scene);
            EditorApplication.playModeStateChanged += change =>
            {
                if (change == PlayModeStateChange.ExitingEditMode)
                    UpdateOpenScenes();
            };
        }

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            // Saving a prefab from inside an import would start another import.
            if (imported.Any(ModelAssets.IsModel))
                EditorApplication.delayCall += UpdateEverything;
        }

        static void UpdateEverything()
        {
            UpdatePrefabs();

            // A running agent's sensor has its size already.
            if (!EditorApplication.isPlaying)
                UpdateOpenScenes();
        }

        static void UpdatePrefabs()
        {
            foreach (var guid in AssetDatabase.FindAssets("t:Prefab", new[] { "Assets" }))
            {
                var path = AssetDatabase.GUIDToAssetPath(guid);
                if (!AssetDatabase.GetDependencies(path, false).Any(ModelAssets.IsModel))
                    continue;
                var prefab = AssetDatabase.LoadAssetAtPath<GameObject>(path);
                if (prefab != null && UpdateUnder(prefab))
                    PrefabUtility.SavePrefabAsset(prefab);
            }
        }

        static void UpdateOpenScenes()
        {
            for (var i = 0; i < SceneManager.sceneCount; i++)
            {
                if (SceneManager.GetSceneAt(i).isLoaded)
                    UpdateScene(SceneManager.GetSceneAt(i));
            }
        }

        static void UpdateScene(Scene scene)
        {
            foreach (var root in scene.GetRootGameObjects())
                UpdateUnder(root);
        }

        static bool UpdateUnder(GameObject root) => root.GetComponentsInChildren<PersonaSlider>(true).Count(Update) > 0;
    }
}

using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Playalike.Samples
{
    static class NavigationMenu
    {
        const string k_Item = "Tools/Playalike/Create Navigation Scene";

        [MenuItem(k_Item)]
        static void Create()
        {
            if (!EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo())
                return;
            var scene = EditorSceneManager.NewScene(NewSceneSetup.DefaultGameObjects);
            Selection.activeGameObject = NavigationScene.Build(Camera.main);
            EditorSceneManager.SaveScene(scene, AssetDatabase.GenerateUniqueAssetPath("Assets/Navigation.unity"));
        }

        [MenuItem(k_Item, true)]
        static bool CanCreate() => !EditorApplication.isPlaying;
    }
}

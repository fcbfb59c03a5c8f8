using System;
using UnityEditor;

namespace Playalike
{
    static class Edits
    {
        /// <summary>Changes an object so that it can be undone, is saved, and overrides its prefab.</summary>
        public static void Apply(UnityEngine.Object changed, Action change)
        {
            Undo.RecordObject(changed, $"Change {changed.name}");
            change();
            MarkChanged(changed);
        }

        public static void MarkChanged(UnityEngine.Object changed)
        {
            EditorUtility.SetDirty(changed);
            if (PrefabUtility.IsPartOfPrefabInstance(changed))
                PrefabUtility.RecordPrefabInstancePropertyModifications(changed);
        }
    }
}

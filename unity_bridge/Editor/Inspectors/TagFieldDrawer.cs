using System;
using System.Linq;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;

namespace Playalike
{
    [CustomPropertyDrawer(typeof(TagFieldAttribute))]
    sealed class TagFieldDrawer : PropertyDrawer
    {
        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label)
        {
            var tags = InternalEditorUtility.tags.Prepend("").ToArray();
            var choices = Array.ConvertAll(tags, tag => new GUIContent(tag == "" ? "(none)" : tag));
            var before = Array.IndexOf(tags, property.stringValue);
            label = EditorGUI.BeginProperty(position, label, property);
            var after = EditorGUI.Popup(position, label, before, choices);
            if (after != before)
                property.stringValue = tags[after];
            EditorGUI.EndProperty();
        }
    }
}

using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Playalike
{
    [CustomEditor(typeof(PersonaSlider))]
    sealed class PersonaSliderEditor : UnityEditor.Editor
    {
        public override void OnInspectorGUI()
        {
            var slider = (PersonaSlider)target;
            var model = ModelAssets.MetadataOf(slider);
            if (!EditorApplication.isPlaying && Event.current.type == EventType.Layout && model?.Fault == null)
                SliderNames.Update(slider);

            if (model?.Fault != null)
                EditorGUILayout.HelpBox(model.Fault, MessageType.Error);
            else if (model != null && model.HasFixedMix)
                EditorGUILayout.HelpBox("This model was exported with a fixed mix.", MessageType.Info);
            else if (model == null)
                EditorGUILayout.HelpBox("Put a Playalike model into Behavior Parameters.", MessageType.Info);

            serializedObject.Update();
            for (var i = 0; i < slider.Personas.Count; i++)
            {
                var persona = slider.Personas[i];
                var label = new GUIContent($"{persona} ({slider.GetShare(persona):0%})", $"Animate it as Weight {i}.");
                EditorGUILayout.Slider(serializedObject.FindProperty($"m_Weights.Weight{i}"), 0, 1, label);
            }
            EditorGUILayout.PropertyField(serializedObject.FindProperty(nameof(PersonaSlider.Presets)), true);
            serializedObject.ApplyModifiedProperties();

            foreach (var preset in slider.Presets)
            {
                if (GUILayout.Button($"Apply {preset.Name}"))
                    Change(slider, () => slider.ApplyPreset(preset.Name));
            }
            if (slider.Personas.Count > 0 && GUILayout.Button("Save the sliders as a preset"))
                Change(slider, () => slider.Presets.Add(PresetOf(slider)));
        }

        static PersonaPreset PresetOf(PersonaSlider slider) => new PersonaPreset
        {
            Name = ObjectNames.GetUniqueName(slider.Presets.Select(preset => preset.Name).ToArray(), "Preset"),
            Mix = slider.Personas
                .Where(persona => slider.GetWeight(persona) > 0)
                .Select(persona => new PersonaPreset.Share { Persona = persona, Weight = slider.GetWeight(persona) })
                .ToList(),
        };

        static void Change(PersonaSlider slider, Action change)
        {
            Edits.Apply(slider, change);

            // The controls below no longer match the layout that Unity worked out for this event.
            GUIUtility.ExitGUI();
        }
    }
}

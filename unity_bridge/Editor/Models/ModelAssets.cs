using System;
using System.Collections.Generic;
using System.IO;
using Unity.MLAgents.Policies;
using UnityEditor;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// The model in an agent's Behavior Parameters. It is reached as a serialized property, since
    /// its type belongs to Sentis in ML-Agents 3 and to Inference Engine in 4.
    /// </summary>
    static class ModelAssets
    {
        const string k_ModelProperty = "m_Model";
        const string k_Folder = "Assets/Playalike";

        static readonly Dictionary<(string Path, DateTime Written), ModelMetadata> s_Read =
            new Dictionary<(string, DateTime), ModelMetadata>();

        public static bool IsModel(string assetPath) => assetPath.EndsWith(".onnx", StringComparison.OrdinalIgnoreCase);

        /// <returns>Null unless the agent has a model that Playalike exported.</returns>
        public static ModelMetadata MetadataOf(Component agent)
        {
            if (!agent.TryGetComponent<BehaviorParameters>(out var behaviour))
                return null;
            using var settings = new SerializedObject(behaviour);
            var model = settings.FindProperty(k_ModelProperty).objectReferenceValue;
            var assetPath = model == null ? "" : AssetDatabase.GetAssetPath(model);
            if (!IsModel(assetPath))
                return null;

            // A file that was changed or removed a moment ago keeps its old asset until Unity refreshes.
            var path = FileUtil.GetPhysicalPath(assetPath);
            var key = (path, File.GetLastWriteTimeUtc(path));
            try
            {
                return s_Read.TryGetValue(key, out var metadata) ? metadata : s_Read[key] = ModelMetadata.Read(path);
            }
            catch (Exception error) when (error is IOException or InvalidDataException)
            {
                return null;
            }
        }

        /// <summary>Copies a trained model into the project, and gives it to the agent.</summary>
        public static void Assign(string onnxPath, GameObject agent)
        {
            Directory.CreateDirectory(k_Folder);
            var assetPath = $"{k_Folder}/{Path.GetFileName(Path.GetDirectoryName(onnxPath))}.onnx";
            File.Copy(onnxPath, assetPath, true);
            AssetDatabase.Refresh(ImportAssetOptions.ForceSynchronousImport);
            var model = AssetDatabase.LoadMainAssetAtPath(assetPath);

            using var settings = new SerializedObject(agent.GetComponent<BehaviorParameters>());
            var property = settings.FindProperty(k_ModelProperty);
            property.objectReferenceValue = model;
            if (property.objectReferenceValue == null)
            {
                Debug.LogError($"Playalike: Unity could not import {assetPath}. Its reason is above.", model);
                return;
            }
            settings.ApplyModifiedProperties();
            if (!agent.TryGetComponent<PersonaSlider>(out var slider))
                slider = Undo.AddComponent<PersonaSlider>(agent);
            SliderNames.Update(slider);
        }
    }
}

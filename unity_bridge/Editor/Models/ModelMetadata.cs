using System;
using System.IO;
using System.Text.RegularExpressions;
using UnityEngine;

namespace Playalike
{
    /// <summary>
    /// What a model says about itself, under the names that Python gives it. It is read from the
    /// .onnx file: the importer's callback differs between Sentis and Inference Engine, and misses
    /// a model that was imported before this package.
    /// </summary>
    [Serializable]
    sealed class ModelMetadata
    {
        const int k_MetadataField = 14;
        const int k_KeyField = 1;
        const int k_ValueField = 2;

        public int format = 0;
        public string[] personas = Array.Empty<string>();
        public SensorShape[] sensors = Array.Empty<SensorShape>();
        public Actions actions = new Actions();
        public Timing timing = new Timing();

        /// <summary>Such a model has no slider input.</summary>
        public bool HasFixedMix { get; private set; }

        public string[] SliderNames => HasFixedMix ? Array.Empty<string>() : personas;

        /// <summary>Why this package cannot drive the model, or null if it can.</summary>
        public string Fault =>
            format != 1 ? "The model is from a newer Playalike. Update this package."
            : SliderNames.Length > PersonaSlider.MostPersonas ? PersonaSlider.TooMany(personas.Length)
            : null;

        /// <returns>Null for a model that Playalike did not export.</returns>
        public static ModelMetadata Read(string onnxPath)
        {
            using var file = File.OpenRead(onnxPath);
            var reader = new ProtoReader(file);
            var length = file.Length;
            while (reader.Find(k_MetadataField, length))
            {
                var end = reader.Enter(length);
                if (reader.Find(k_KeyField, end) && reader.ReadText(end) == "playalike"
                    && reader.Find(k_ValueField, end))
                {
                    return Parse(reader.ReadText(end));
                }
                file.Position = end;
            }
            return null;
        }

        public static ModelMetadata Parse(string json)
        {
            var metadata = JsonUtility.FromJson<ModelMetadata>(json);

            // JsonUtility can neither read a map nor tell it from null.
            metadata.HasFixedMix = Regex.IsMatch(json, @"""fixed_mix""\s*:\s*\{");
            return metadata;
        }

        [Serializable]
        public sealed class SensorShape
        {
            public string name = "";
            public int[] shape = Array.Empty<int>();

            public override string ToString() => $"{name} ({string.Join("x", shape)})";
        }

        [Serializable]
        public sealed class Actions
        {
            public int continuous = 0;
            public int[] branches = Array.Empty<int>();

            public override string ToString() =>
                $"{continuous} continuous, and branches of [{string.Join(", ", branches)}]";
        }

        [Serializable]
        public sealed class Timing
        {
            public float time_step = 0;
            public int decision_period = 0;
        }
    }
}

using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using Playalike;
using Unity.MLAgents.Policies;
using static Harness.Stage;

namespace Harness
{
    /// <summary>The parts of the editor code that make no editor call.</summary>
    static class Editing
    {
        public static object[] ReadModels(string[] paths) => paths.Select(ModelMetadata.Read)
            .Select(model => model == null ? null : new { sliders = model.SliderNames, fault = model.Fault })
            .ToArray<object>();

        /// <summary>Checks an agent against models, and gives the sensors that it really gets.</summary>
        public static object Check(string[] sensorNames, string[] models)
        {
            var player = Player(thing =>
            {
                var brain = thing.GetComponent<BehaviorParameters>().BrainParameters;
                (brain.VectorObservationSize, brain.NumStackedVectorObservations) = (2, 3);
                foreach (var name in sensorNames)
                    thing.AddComponent<EntitySensor>().SensorName = name;
            });
            var shape = new AgentShape(player);
            return new
            {
                real = SensorsOf(player).Select(sensor => sensor.GetName()),
                foreseen = shape.Sensors.Select(sensor => sensor.name),
                names = ShapeChecks.Names(shape),
                fits = models.Select(path => ShapeChecks.Fit(shape, ModelMetadata.Read(path), 5)),
            };
        }

        public static void Start(string job, string python, string launcherFolder, string[] arguments) =>
            new CommandJob(job).Start(python, launcherFolder, arguments);

        public static JobState Look(string job) => new CommandJob(job).Look();

        public static void Cancel(string job) => new CommandJob(job).Cancel();

        /// <summary>Each type of a compiled assembly, with what scenes and other scripts can see of it.</summary>
        public static Dictionary<string, object> Surface(string assembly)
        {
            using var file = new PEReader(File.OpenRead(assembly));
            var tables = file.GetMetadataReader();
            return tables.TypeDefinitions.Select(tables.GetTypeDefinition)
                .Where(type => tables.GetString(type.Namespace) == "Playalike")
                .ToDictionary(type => tables.GetString(type.Name), type => Members(tables, type));
        }

        static object Members(MetadataReader tables, TypeDefinition type)
        {
            var methods = type.GetMethods().Select(tables.GetMethodDefinition).ToArray();
            var fields = type.GetFields().Select(tables.GetFieldDefinition).ToArray();
            bool IsPublic(MethodDefinition method) =>
                (method.Attributes & MethodAttributes.MemberAccessMask) == MethodAttributes.Public;
            bool IsSaved(FieldDefinition field) =>
                (field.Attributes & FieldAttributes.FieldAccessMask) == FieldAttributes.Public
                || field.GetCustomAttributes().Any(attribute => NameOf(tables, attribute) == "SerializeField");
            return new
            {
                isPublic = (type.Attributes & TypeAttributes.VisibilityMask) == TypeAttributes.Public,
                saved = fields.Where(IsSaved).Select(field => tables.GetString(field.Name)).ToArray(),
                callable = methods.Where(IsPublic).Select(method => tables.GetString(method.Name)).ToArray(),
                hidden = methods.Where(method => !IsPublic(method)).Select(method => tables.GetString(method.Name)).ToArray(),
            };
        }

        static string NameOf(MetadataReader tables, CustomAttributeHandle attribute)
        {
            var constructor = (MemberReferenceHandle)tables.GetCustomAttribute(attribute).Constructor;
            return tables.GetString(tables.GetTypeReference((TypeReferenceHandle)tables.GetMemberReference(constructor).Parent).Name);
        }
    }
}

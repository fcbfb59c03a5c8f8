extern alias standin;
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using Engine = standin::StandIn.Engine;

namespace Harness
{
    /// <summary>
    /// Runs one scenario for the Python tests, and prints what it saw as JSON:
    /// `Harness ASSEMBLIES Class.Method ARGUMENT…`, where each argument is JSON.
    /// </summary>
    static class Program
    {
        static readonly JsonSerializerOptions k_Json = new() { IncludeFields = true };

        static void Main(string[] words)
        {
            AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) => Find(new AssemblyName(wanted.Name).Name, words[0]);
            Engine.Home = Directory.GetCurrentDirectory();
            Engine.Start(typeof(Program).Assembly);

            var name = words[1].Split('.');
            var scenario = Type.GetType($"Harness.{name[0]}", true).GetMethod(name[1]);
            var arguments = scenario.GetParameters()
                .Select((parameter, i) => JsonSerializer.Deserialize(words[2 + i], parameter.ParameterType, k_Json));
            var seen = scenario.Invoke(null, arguments.ToArray());
            Console.WriteLine(JsonSerializer.Serialize(new { seen, warnings = Engine.Warnings, errors = Engine.Errors }, k_Json));
        }

        static Assembly Find(string name, string folders) => name.StartsWith("UnityEngine") || name == "Grpc.Core"
            ? typeof(Engine).Assembly
            : folders.Split(';').Select(folder => Path.Combine(folder, name + ".dll"))
                .Where(File.Exists).Select(Assembly.LoadFrom).FirstOrDefault();
    }
}

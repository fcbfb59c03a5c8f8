using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;

namespace Playalike
{
    /// <summary>
    /// A Playalike command running beside the editor. All its state is in files in one folder, so
    /// it is found again after scripts reload, and no argument ever meets a shell or quoting.
    /// </summary>
    sealed class CommandJob
    {
        const string k_Launcher = "launch.py";

        public CommandJob(string folder) => Folder = folder;

        public string Folder { get; }

        public bool IsCancelled => File.Exists(In("cancel"));

        /// <param name="launcherFolder">The one that holds launch.py.</param>
        /// <exception cref="System.ComponentModel.Win32Exception">There is no such Python.</exception>
        public void Start(string python, string launcherFolder, params string[] arguments)
        {
            Directory.CreateDirectory(Folder);
            File.WriteAllBytes(In(k_Launcher), File.ReadAllBytes(Path.Combine(launcherFolder, k_Launcher)));
            File.WriteAllBytes(
                In("command.json"), new JsonWriter().Begin().AddList("arguments", arguments).End().ToArray());
            using var process = Process.Start(new ProcessStartInfo(python, k_Launcher)
            {
                WorkingDirectory = Folder,
                UseShellExecute = false,
                CreateNoWindow = true,
            });
            File.WriteAllText(In("process.txt"), process.Id.ToString(CultureInfo.InvariantCulture));
        }

        public void Cancel() => File.WriteAllText(In("cancel"), "");

        public JobState Look()
        {
            // Asked first: a launcher that is gone by now has written all that it ever will.
            var isAlive = IsAlive();
            var status = ReadNumber("status.txt");
            return new JobState(isAlive && status == null, status, Read("log.txt"), Read("result.txt"));
        }

        bool IsAlive()
        {
            if (!(ReadNumber("process.txt") is long id))
                return false;
            try
            {
                using var process = Process.GetProcessById((int)id);
                return true;
            }
            catch (ArgumentException)
            {
                return false;
            }
        }

        // Windows gives a crash a status beyond the range of an int.
        long? ReadNumber(string name) =>
            long.TryParse(Read(name), NumberStyles.Integer, CultureInfo.InvariantCulture, out var number)
                ? number : null;

        string Read(string name)
        {
            if (!File.Exists(In(name)))
                return "";
            using var file = new FileStream(In(name), FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            return new StreamReader(file).ReadToEnd();
        }

        string In(string name) => Path.Combine(Folder, name);
    }
}

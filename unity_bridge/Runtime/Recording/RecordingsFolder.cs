#if UNITY_EDITOR || DEVELOPMENT_BUILD
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace Playalike
{
    /// <summary>A folder that holds a folder of takes for each persona.</summary>
    sealed class RecordingsFolder
    {
        // Windows' rules apply everywhere, since recordings are shared between machines.
        static readonly Regex k_NoFolderName = new Regex(
            @"^\z|^[. ]|[. ]\z|[\x00-\x1f<>:""/\\|?*]|^(con|prn|aux|nul|com\d|lpt\d)(\.|\z)",
            RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

        static readonly Dictionary<(string Take, long Bytes, DateTime NotesWritten), double> s_Seconds =
            new Dictionary<(string, long, DateTime), double>();

        public RecordingsFolder(string setting)
        {
            var home = Application.isEditor
                ? Path.GetDirectoryName(Application.dataPath)
                : Application.persistentDataPath;
            Location = Path.GetFullPath(Path.Combine(home, setting));
        }

        public string Location { get; }

        /// <summary>Why this cannot name a persona, or null if it can.</summary>
        public static string FaultIn(string persona) => k_NoFolderName.IsMatch(persona ?? "")
            ? $"\"{persona}\" cannot be a folder's name. Rename that persona in the Persona Recorder."
            : null;

        /// <summary>The wanted ones, then the other folders. Case alone makes no new persona.</summary>
        public List<string> Personas(IEnumerable<string> wanted)
        {
            var found = Directory.Exists(Location) ? Directory.GetDirectories(Location) : Array.Empty<string>();
            return wanted
                .Concat(found.Where(IsVisible).Select(Path.GetFileName).OrderBy(name => name, StringComparer.Ordinal))
                .GroupBy(name => name.Normalize(), StringComparer.OrdinalIgnoreCase)
                .Select(spellings => spellings.First())
                .ToList();
        }

        public string FolderOf(string persona) => Path.Combine(Location, persona);

        public string[] Takes(string persona) => FaultIn(persona) == null && Directory.Exists(FolderOf(persona))
            ? Directory.GetFiles(FolderOf(persona), "*.demo", SearchOption.AllDirectories).Where(IsVisible).ToArray()
            : Array.Empty<string>();

        /// <summary>A take is measured again only when it or its JSON has changed.</summary>
        public static double KeptSeconds(string take)
        {
            var key = (take, new FileInfo(take).Length, File.GetLastWriteTimeUtc(TakeLength.NotesPath(take)));
            if (s_Seconds.TryGetValue(key, out var seconds))
                return seconds;
            try
            {
                seconds = TakeLength.KeptSeconds(take);
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
            {
                Debug.LogWarning($"Playalike: {take} or the JSON beside it cannot be read: {error.Message}");
            }
            return s_Seconds[key] = seconds;
        }

        public static string Minutes(double seconds)
        {
            var whole = (int)Math.Round(seconds);
            return $"{whole / 60}:{whole % 60:00}";
        }

        static bool IsVisible(string path) => !Path.GetFileName(path).StartsWith('.');
    }
}
#endif

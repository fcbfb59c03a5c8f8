using System.Collections.Generic;
using UnityEngine;

namespace Playalike
{
    /// <summary>Shows this object to entity and goal sensors for as long as it is enabled.</summary>
    [AddComponentMenu("Playalike/Sensed Entity")]
    public sealed class SensedEntity : MonoBehaviour
    {
        // Searching the scene by tag would allocate at every decision.
        internal static readonly List<SensedEntity> All = new List<SensedEntity>();

        [Tooltip("The name by which sensors ask for it, such as Enemy, Coin or Goal.")]
        public string Kind = "Goal";

        void OnEnable() => All.Add(this);

        void OnDisable() => All.Remove(this);
    }
}

using System;
using UnityEngine;

namespace Playalike
{
    /// <summary>One kind of thing on a semantic map: colliders with a tag, or on some layers.</summary>
    [Serializable]
    public sealed class OccupancyClass
    {
        [Tooltip("A label for you. The model sees only the place of the class in the list.")]
        public string Name;

        [Tooltip("Colliders and triggers with this tag belong to the class.")]
        [TagField]
        public string Tag;

        [Tooltip("Colliders on these layers belong to the class too.")]
        public LayerMask Layers;

        [Tooltip("Triggers on those layers count as well.")]
        public bool TriggersOnLayers;

        [Tooltip("A cell with several classes shows the highest priority; of equals, the first.")]
        public int Priority;

        [Tooltip("How the Scene view draws it.")]
        public Color Colour = new Color(0.6f, 0.6f, 0.6f);

        internal bool Holds(GameObject thing, bool isTrigger) =>
            ((Layers.value & (1 << thing.layer)) != 0 && (TriggersOnLayers || !isTrigger))
            || (!string.IsNullOrEmpty(Tag) && thing.CompareTag(Tag));
    }
}

using System.Collections.Generic;
using UnityEngine;

namespace Playalike.Samples
{
    /// <summary>Scatters the level anew for each episode, so that bots learn a style and not a route.</summary>
    public sealed class NavigationLevel : MonoBehaviour
    {
        public const float Size = 36;

        // Each thing gets a plot of its own, with room to walk between any two.
        const int k_PlotsASide = 5;
        const float k_PlotSize = 5;

        public Transform Goal;
        public Transform[] Obstacles;
        public Transform[] Coins;

        public Vector3 Entrance => transform.position + new Vector3(0, 1.1f, 3 - Size / 2);

        public void Arrange(int seed)
        {
            var random = new System.Random(seed);
            var plots = new List<int>();
            for (var plot = 0; plot < k_PlotsASide * k_PlotsASide; plot++)
                plots.Insert(random.Next(plot + 1), plot);

            var taken = 0;
            foreach (var obstacle in Obstacles)
                Place(obstacle, plots[taken++]);
            foreach (var coin in Coins)
            {
                Place(coin, plots[taken++]);
                coin.gameObject.SetActive(true);
            }
            Goal.localPosition = new Vector3(random.Next(-12, 13), 1, Size / 2 - 3);
            Physics.SyncTransforms();
        }

        static void Place(Transform thing, int plot) => thing.localPosition = new Vector3(
            (plot % k_PlotsASide - k_PlotsASide / 2) * k_PlotSize,
            thing.localPosition.y,
            (plot / k_PlotsASide - k_PlotsASide / 2) * k_PlotSize);
    }
}

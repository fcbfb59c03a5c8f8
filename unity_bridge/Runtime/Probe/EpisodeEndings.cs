using Unity.MLAgents;

namespace Playalike
{
    public static class EpisodeEndings
    {
        /// <summary>Ends the episode with a reward of 1 or -1, and tells the agent's probe how.</summary>
        public static void EndEpisode(this Agent agent, bool completed, string outcomeName = null)
        {
            // A second collider entering the same trigger would otherwise reward the next episode.
            if (agent.StepCount == 0)
                return;
            if (agent.TryGetComponent<PlaytestProbe>(out var probe))
                probe.ReportOutcome(completed, outcomeName);
            agent.AddReward(completed ? 1 : -1);
            agent.EndEpisode();
        }
    }
}

extern alias standin;
using System;
using System.Collections.Generic;
using System.Linq;
using Playalike;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using UnityEngine;
using Engine = standin::StandIn.Engine;
using static Harness.Stage;

namespace Harness
{
    static class Recording
    {
        /// <summary>Plays out a list of steps as a designer would, and gives the overlay at the end.</summary>
        public static object Play(string[] steps)
        {
            var player = Player();
            var types = new List<string>();
            foreach (var step in steps)
            {
                if (step == "crash")
                    return null;
                if (step == "type")
                    types.Add($"{player.GetComponent<BehaviorParameters>().BehaviorType}");
                else
                    player = Follow(step, player);
            }
            var overlay = Overlay(player);
            Engine.Quit();
            return new { overlay, types, hasAcademy = Academy.IsInitialized };
        }

        public static void WithAnActuator()
        {
            var player = Player(thing => thing.AddComponent<Wheel>());
            Tap(KeyCode.F6);
            WalkToTheGoal(player);
            Engine.Quit();
        }

        public static double[] Measure(string[] takes) => takes.Select(TakeLength.KeptSeconds).ToArray();

        public static bool[] AreNames(string[] personas) =>
            personas.Select(persona => RecordingsFolder.FaultIn(persona) == null).ToArray();

        static Walker Follow(string step, Walker player)
        {
            var words = step.Split(": ", 2);
            switch (words[0])
            {
                case "wait":
                    Wait(int.Parse(words[1]));
                    break;
                case "tap":
                    Tap(Enum.Parse<KeyCode>(words[1]));
                    break;
                case "choose":
                    player.GetComponent<PersonaRecorder>().Choose(words[1]);
                    break;
                case "model":
                    PretendToHaveAModel(player, words[1] == "on");
                    break;
                case "win":
                    WalkToTheGoal(player);
                    break;
                case "lose":
                    player.Lose();
                    break;
                case "end, then report":
                    player.EndEpisode();
                    player.GetComponent<PlaytestProbe>().ReportOutcome(true);
                    player.GetComponent<PlaytestProbe>().ReportOutcome(false);
                    break;
                case "inspect":
                    ReplaceSensors(player);
                    break;
                case "toggle the agent":
                    player.enabled = false;
                    player.enabled = true;
                    break;
                case "respawn":
                    UnityEngine.Object.DestroyImmediate(player.gameObject);
                    return Player();
                case "stop and play":
                    Engine.Quit();
                    Engine.Start(typeof(Walker).Assembly);
                    return Player();
                default:
                    throw new ArgumentException($"There is no step \"{step}\".");
            }
            return player;
        }

        /// <summary>Its name sorts before the agent's own actuator, so its actions come first.</summary>
        sealed class Wheel : ActuatorComponent, IActuator
        {
            public override ActionSpec ActionSpec => new(1, new[] { 5 });
            public string Name => "A wheel";

            public override IActuator[] CreateActuators() => new IActuator[] { this };
            public void Heuristic(in ActionBuffers actions) => actions.ContinuousActions.Array[0] = 0.5f;
            public void OnActionReceived(ActionBuffers actions) { }
            public void WriteDiscreteActionMask(IDiscreteActionMask mask) { }
            public void ResetData() { }
        }
    }
}

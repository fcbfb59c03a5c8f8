using System.Collections.Generic;
using System.Linq;
using Unity.MLAgents;
using Unity.MLAgents.Policies;
using UnityEngine;

namespace Playalike.Samples
{
    /// <summary>Builds the sample from primitives. It doubles as a list of what an agent needs.</summary>
    public static class NavigationScene
    {
        /// <returns>The player.</returns>
        public static GameObject Build(Camera camera)
        {
            var level = BuildLevel();
            var player = BuildPlayer(level);
            camera.transform.SetParent(player.transform, false);
            camera.transform.SetLocalPositionAndRotation(new Vector3(0, 4, -6), Quaternion.Euler(22, 0, 0));
            return player;
        }

        static NavigationLevel BuildLevel()
        {
            var level = new GameObject("Level").AddComponent<NavigationLevel>();
            Transform Part(string name, PrimitiveType shape, float height, Vector3 size, Color colour)
            {
                var part = Primitive(name, shape, colour).transform;
                part.SetParent(level.transform, false);
                (part.localPosition, part.localScale) = (Vector3.up * height, size);
                return part;
            }

            const float size = NavigationLevel.Size;
            Part("Floor", PrimitiveType.Cube, -0.5f, new Vector3(size, 1, size), Color.gray);
            level.Goal = Marker(Part("Goal", PrimitiveType.Cylinder, 1, Vector3.one, Color.green));
            level.Obstacles = Enumerable.Range(0, 14).Select(i => i % 2 == 0
                ? Part("Wall", PrimitiveType.Cube, 1.5f, new Vector3(3, 3, 1), Color.white)
                : Part("Hurdle", PrimitiveType.Cube, 0.35f, new Vector3(3, 0.7f, 0.5f), Color.red)).ToArray();
            level.Coins = Enumerable.Range(0, 4)
                .Select(_ => Marker(Part("Coin", PrimitiveType.Sphere, 1, Vector3.one * 0.6f, Color.yellow))).ToArray();
            level.Arrange(0);
            return level;
        }

        static GameObject BuildPlayer(NavigationLevel level)
        {
            // Inactive, so that in a running game the Agent starts only once it has all its parts.
            var player = Primitive("Player", PrimitiveType.Capsule, Color.cyan);
            player.SetActive(false);
            player.transform.position = level.Entrance;
            Object.DestroyImmediate(player.GetComponent<Collider>());
            player.AddComponent<CharacterController>().minMoveDistance = 0;

            var behaviour = player.AddComponent<BehaviorParameters>();
            var agent = AddAgent(player);
            agent.Level = level;
            behaviour.BehaviorName = "Navigation";
            behaviour.BrainParameters.VectorObservationSize = NavigationAgent.Observations;
            player.AddComponent<DecisionRequester>();

            var map = player.AddComponent<OccupancySensor>();
            (map.Cells, map.Offset) = (new Vector3Int(5, 3, 7), new Vector3(0, -0.5f, 2));
            player.AddComponent<GoalSensor>().LevelSize = NavigationLevel.Size;
            var coins = player.AddComponent<EntitySensor>();
            (coins.Kinds, coins.MostEntities) = (new List<string> { "Coin" }, level.Coins.Length);

            player.AddComponent<PersonaRecorder>().Personas = new List<string> { "collector", "jumper", "runner" };
            player.SetActive(true);
            return player;
        }

        static NavigationAgent AddAgent(GameObject player)
        {
            var agent = player.AddComponent<NavigationAgent>();
            agent.MaxStep = 2000;
            agent.Controls = new List<AgentControl>
            {
                new AgentControl { Name = "Walk", Key = KeyCode.W, OppositeKey = KeyCode.S },
                new AgentControl { Name = "Turn", Key = KeyCode.D, OppositeKey = KeyCode.A },
                new AgentControl { Name = "Sidestep", Key = KeyCode.E, OppositeKey = KeyCode.Q },
                new AgentControl { Name = "Jump", Key = KeyCode.Space },
            };
            agent.DeclareActions();
            player.AddComponent<PersonaSlider>();
            player.AddComponent<PlaytestProbe>();
            return agent;
        }

        static Transform Marker(Transform thing)
        {
            Object.DestroyImmediate(thing.GetComponent<Collider>());
            thing.gameObject.AddComponent<SensedEntity>().Kind = thing.name;
            return thing;
        }

        static GameObject Primitive(string name, PrimitiveType shape, Color colour)
        {
            // Starting from the primitive's own material suits whichever render pipeline is in use.
            var thing = GameObject.CreatePrimitive(shape);
            thing.name = name;
            var renderer = thing.GetComponent<Renderer>();
            renderer.sharedMaterial = new Material(renderer.sharedMaterial) { color = colour };
            return thing;
        }
    }
}

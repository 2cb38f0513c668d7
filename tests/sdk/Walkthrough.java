import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import ordertick.client.ApiClient;
import ordertick.client.ApiException;
import ordertick.client.api.*;
import ordertick.client.model.*;

/** Makes a game and edits a queue through the generated client. Arguments: the server's URL and its admin token. */
public class Walkthrough {
    static final Map<String, Object> MOVE = Map.of("to", Map.of("x", 4_000_000_000L, "y", -5, "z", 0));
    static final Map<String, Object> SPLIT = Map.of("ships", Map.of("frigate", 1));

    public static void main(String[] arguments) throws ApiException, IOException {
        NewGame request = new NewGame()
                .name("SDK")
                .ruleset("minisec")
                .seed(7L)
                .clock(new TurnClock().turnSeconds(3600L))
                .players(List.of(new NewPlayer().name("red"), new NewPlayer().name("blue")));
        CreatedGame created = new GamesApi(connect(arguments[0], arguments[1])).createGame(request, null);
        UUID game = created.getGame().getId();
        check(created.getGame().getDeadline() != null, "the deadline is read");

        ApiClient client = connect(arguments[0], created.getPlayers().get(0).getToken());
        UUID fleet = new WorldApi(client).listObjects(game, null, null).getObjects().stream()
                .filter(object -> object.getKind().equals("fleet") && Integer.valueOf(0).equals(object.getOwner()))
                .findFirst()
                .orElseThrow()
                .getId();
        editQueue(new OrdersApi(client), new QueuesApi(client), game, fleet);

        // No list of objects means all of them, whereas an empty list would mean none.
        ApiClient host = connect(arguments[0], created.getHostToken());
        new WorldApi(host).changeWorld(game, new WorldChanges().addChangesItem(new ClearQueuesChange()), null);
        check(new QueuesApi(client).getQueue(game, fleet).getEntries().isEmpty(), "an unset list is left out");
        check(new SyncApi(client).sync(game, null, null, null).getFull(), "a sync is read");
        check(take(new HistoryApi(host).getReplay(game)).contains("split_fleet"), "the replay is read");
        ServerApi server = new ServerApi(connect(arguments[0], arguments[1]));
        check(take(server.getMetrics()).contains("# TYPE"), "the metrics are read");
        System.out.println("done");
    }

    static void editQueue(OrdersApi orders, QueuesApi queues, UUID game, UUID fleet) throws ApiException {
        long move = orders.registerOrder(game, new NewOrder().type("move").params(MOVE), null).getOrderId();
        check(orders.getOrder(game, move).getParams().equals(MOVE), "a position is intact");

        NewEntry entry = new NewEntry().orderId(move);
        EntryName first = name(queues.insertEntry(game, fleet, entry, null, null, "first"));
        check(name(queues.insertEntry(game, fleet, entry, null, null, "first")).equals(first), "a repeat is one entry");
        EntryName second = name(queues.insertEntry(game, fleet, entry.before(first), null, null, null));
        check(names(queues.getQueue(game, fleet)).equals(List.of(second, first)), "insert before");

        Queue queue = queues.reorderQueue(game, fleet, new Reorder().entries(List.of(first, second)), null, 2L, null);
        check(names(queue).equals(List.of(first, second)), "reorder");

        NewOrder split = new NewOrder().type("split_fleet").params(SPLIT);
        Batch batch = new Batch()
                .addEditsItem(new InsertEdit()._object(fleet).order(split).at(Place.FRONT))
                .addEditsItem(new DeleteEdit()._object(fleet).entry(second));
        EntryName third = name(queues.submitEdits(game, batch, null).getResults().get(0).getEntry());
        check(orders.getOrder(game, third.getOrderId()).getParams().equals(SPLIT), "quantities are intact");

        queues.deleteEntry(game, fleet, first.getOrderId(), first.getVersion(), null, null, null);
        check(names(queues.getQueue(game, fleet)).equals(List.of(third)), "delete");
        try {
            queues.deleteEntry(game, fleet, first.getOrderId(), first.getVersion(), null, null, null);
            check(false, "a second delete is refused");
        } catch (ApiException refusal) {
            check(refusal.getResponseBody().contains("unknown_entry"), "a refusal has its code");
        }
    }

    static ApiClient connect(String url, String token) {
        ApiClient client = new ApiClient().setBasePath(url);
        client.setBearerToken(token);
        return client;
    }

    static String take(File download) throws IOException {
        String text = Files.readString(download.toPath());
        Files.delete(download.toPath());
        return text;
    }

    static EntryName name(Entry entry) {
        return new EntryName().orderId(entry.getOrderId()).version(entry.getVersion());
    }

    static List<EntryName> names(Queue queue) {
        return queue.getEntries().stream().map(Walkthrough::name).toList();
    }

    static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError(claim);
        }
    }
}

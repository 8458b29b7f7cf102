import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Digests, checksums and ciphers, fed in pieces that start and end anywhere in a block. */
public class IntrinsicCrypto {
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 55, 56, 63, 64, 65, 127, 128, 129, 144, 200, 300, 1000, 1624, 3003};
    static final Random random = new Random(4);
    static final byte[] data = new byte[3100];
    static long sum;

    static void note(long x) { sum = sum * 1_000_003 + x; }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    static void cipher(String mode, int keySize, int length) throws Exception {
        byte[] iv = Arrays.copyOfRange(data, length, length + 16);
        Arrays.fill(iv, length % 16, 15, (byte) -1); // so that the counter carries far
        iv[15] = -3;
        AlgorithmParameterSpec spec = mode.startsWith("GCM") ? new GCMParameterSpec(128, iv, 0, 12)
                : mode.startsWith("ECB") ? null : new IvParameterSpec(iv);
        Cipher cipher = Cipher.getInstance("AES/" + mode);
        byte[] text = Arrays.copyOf(data, length);
        for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            cipher.init(direction, new SecretKeySpec(data, length, keySize, "AES"), spec);
            byte[] out = new byte[text.length + 35];
            int split = random.nextInt(text.length / 4 + 1), end = 3 + cipher.update(text, 0, split, out, 3);
            end += cipher.doFinal(text, split, text.length - split, out, end);
            text = Arrays.copyOfRange(out, 3, end);
            note(Arrays.hashCode(text));
        }
    }

    public static void main(String[] args) throws Exception {
        random.nextBytes(data);
        for (String name : List.of("MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256", "SHA3-224", "SHA3-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length : LENGTHS) {
                digest.update(data, 0, random.nextInt(2) * random.nextInt(70));
                digest.update(data, random.nextInt(9), length);
                note(Arrays.hashCode(digest.digest()));
            }
            report(name);
        }

        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            for (int length = 0; length < 150; length++) {
                sum.update(data, length % 5, length);
                sum.update(length);
                sum.update(direct.limit(5 + length).position(5));
                note(sum.getValue());
            }
            byte[] ones = new byte[10_000];
            Arrays.fill(ones, (byte) -1);
            sum.update(ones, 1, ones.length - 1);
            note(sum.getValue());
            report(sum.getClass().getSimpleName());
        }

        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            for (int length : LENGTHS) cipher(mode, 16 + length % 3 * 8, length);
            report(mode);
        }
        for (int length : LENGTHS) {
            Cipher chaCha = Cipher.getInstance("ChaCha20");
            chaCha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, length, 32, "ChaCha20"), new ChaCha20ParameterSpec(new byte[12], -20));
            note(Arrays.hashCode(chaCha.update(data, 0, 70)) + Arrays.hashCode(chaCha.doFinal(data, 1, length)));
        }
        report("ChaCha20");
        for (int length : LENGTHS) {
            Cipher sealing = Cipher.getInstance("ChaCha20-Poly1305");
            sealing.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, length, 32, "ChaCha20"), new IvParameterSpec(data, 0, 12));
            sealing.updateAAD(data, 2, length / 3);
            note(Arrays.hashCode(sealing.update(data, 0, 70)) + Arrays.hashCode(sealing.doFinal(data, 1, length)));
        }
        report("ChaCha20-Poly1305");
        byte[] ones = new byte[700];
        Arrays.fill(ones, (byte) -1); // which carry the furthest
        for (int blocks = 0; blocks < 43; blocks++) {
            Cipher sealing = Cipher.getInstance("ChaCha20-Poly1305");
            sealing.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, blocks, 32, "ChaCha20"), new IvParameterSpec(data, 0, 12));
            sealing.updateAAD(ones, 0, 16 * blocks);
            sealing.updateAAD(ones, 1, 16 * blocks + 5);
            note(Arrays.hashCode(sealing.doFinal()));
        }
        report("Poly1305");
        for (String mode : List.of("ECB", "CBC", "CTR")) {
            Cipher other = Cipher.getInstance("DES/" + mode + "/NoPadding");
            other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, 0, 8, "DES"), mode.equals("ECB") ? null : new IvParameterSpec(data, 0, 8));
            note(Arrays.hashCode(other.doFinal(data, 0, 64)));
        }
        report("DES");
    }
}
